import type { Json, OldRecord, Step } from "../step.js";

const putsOff = ({ assessment }: Json, { blobs }: OldRecord): boolean =>
  blobs.get(assessment).criteria.some(({ status }: Json) => status === "later");

/** Tasks now keep  whether an acceptance left anything to judge. */
export const proof: Step = {
  task(task, record) {
    for (const { subject } of task.holds)
      if (subject.kind === "result") subject.putOff = putsOff(subject, record);
    if (!task.accepted) return;
    const { subject } = record.blobs.get(`p${task.accepted.result}`).hold;
    const overruledSince = task.overrules.some(({ stage }: Json) => stage >= subject.stages.length);
    task.accepted.stands = !putsOff(subject, record) && !overruledSince;
  },
};
