/** Something that the operator must fix. Its message names the setting and the remedy, and is shown alone. */
export class SetupError extends Error {}
