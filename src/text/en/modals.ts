/** The forms that a card's buttons open. */
export const modals = {
  close: "Close",
  nothingToDo: "Nothing to do here",
  closed: "This card has been settled or is outdated. The thread shows where the task stands.",

  // Choices that need a reason
  reasons: {
    reject: {
      title: "Reject the plan",
      submit: "Reject",
      label: "What should be different?",
      hint: "Every later plan for this task follows what you write.",
    },
    guide: {
      title: "Retry with guidance",
      submit: "Retry",
      label: "What should it do differently?",
      hint: "The step gets a fresh set of rounds.",
    },
    overrule: {
      title: "Overrule the gate",
      submit: "Overrule",
      label: "Why is it right to go on?",
      hint: "The result shows your name and this reason.",
    },
    requestChanges: {
      title: "Request changes",
      submit: "Request changes",
      label: "What should change?",
      hint: "Tiller makes one reviewed edit, and shows the difference. Another format, such as Word, needs a new plan.",
    },
    sendBack: {
      title: "Send back",
      submit: "Send back",
      label: "What should be different?",
      hint: "That stage and the later ones start afresh, with only this reason carried back.",
    },
  },
  noReason: "Write a few words, so that Tiller knows why.",
  stage: "Back to which stage?",
  noStage: "Choose a stage.",

  handOver: "Hand over",
  handOverTo: "To whom?",
  handOverHint: "They become the requester, and make this task's decisions from now on.",
  noPerson: "Choose a person.",

  repositoryTitle: "Choose a repository",
  repositorySubmit: "Choose",
  repository: "Repository",
  repositoryHint: "Its name, as the card gives it.",
  unlistedRepository: "Choose a repository that the card lists.",
};

/** The form in which a person edits a plan's steps. */
export const editor = {
  title: "Edit the steps",
  save: "Save",
  help: "A step's menu changes, moves or removes it. Checks and files stay as they are. Saving posts the plan again for approval.",
  fields: { title: "Title", action: "What to do", criteria: "Criteria, one a line" },
  tooLong: ({ field }: { field: string }): string => `${field}: too long to edit here, so it stays as it is.`,
  role: "Role",
  needs: "Starts after",
  newStep: ({ number }: { number: number }): string => `New step ${number}`,
  add: "Add a step",
  change: "Change",
  up: "Move up",
  top: "Move to the top",
  down: "Move down",
  remove: "Remove",
  tooLarge:
    "This plan has more steps than Slack can show in a form. Mention Tiller in the thread and say what to change.",
  atLimit: ({ steps }: { steps: number }): string => `A plan has at most ${steps} steps. Remove one first.`,
  full: "No more steps fit in this form. Save these changes, then press Edit on the new plan.",
  blank: "This cannot be blank.",
  noCriteria: "Give at least one criterion.",
  cycle: "These steps wait for each other, so none of them could start.",
  noTestCommand: "This role writes tests, and the plan has no command that runs tests. Choose another role.",
  inStep: ({ number, problem }: { number: number; problem: string }): string => `Step ${number}: ${problem}`,
  /** `problem` is one of the predicates that `rules.stepProblem` takes. */
  problem: ({ problem }: { problem: string }): string => `This step ${problem}.`,
};
