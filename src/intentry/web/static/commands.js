// Every command and its keys. This one table feeds the keyboard, the keys printed on buttons, the help and the palette.
//
// "mod" is Ctrl or ⌘, and "g o" is one key after the other. `shown` stands for several keys in the help. A command
// that `repeats` may be held down, and one that is `keyOnly` stays out of the palette.

const DIGITS = [..."123456789"];

const group = (name, commands) =>
  Object.entries(commands).map(([id, command]) => [id, { group: name, keys: [], ...command }]);

export const COMMANDS = Object.fromEntries([
  ...group("Anywhere", {
    palette: { label: "Commands", keys: ["mod+k"], keyOnly: true },
    help: { label: "Keyboard help", keys: ["?"], icon: "help" },
    undo: { label: "Undo", keys: ["u", "mod+z"], icon: "undo" },
    redo: { label: "Redo", keys: ["shift+u", "mod+shift+z", "mod+y"], icon: "redo" },
    search: { label: "Search", keys: ["/"], icon: "search" },
    theme: { label: "Switch between light and dark", icon: "theme" },
  }),
  ...group("Go to", {
    goOverview: { label: "Overview", keys: ["g o"], icon: "overview" },
    goTrends: { label: "Trends", keys: ["g n"], icon: "trends" },
    goExplore: { label: "Explore", keys: ["g e"], icon: "explore" },
    goTidy: { label: "Tidy", keys: ["g t"], icon: "merge" },
    goDraft: { label: "Draft", keys: ["g d"], icon: "edit" },
    goIntents: { label: "Intents", keys: ["g i"], icon: "intents" },
    goFind: { label: "Find more", keys: ["g f"], icon: "find" },
    goLabel: { label: "Label", keys: ["g l"], icon: "label" },
    goSuggestions: { label: "Suggestions", keys: ["g s"], icon: "suggestions" },
    goReview: { label: "Review", keys: ["g v"], icon: "review" },
    goModel: { label: "Model", keys: ["g m"], icon: "model" },
    goRules: { label: "Rules", keys: ["g r"], icon: "rules" },
    goReports: { label: "Reports", keys: ["g p"], icon: "reports" },
    goHistory: { label: "History", keys: ["g h"], icon: "history" },
  }),
  ...group("Lists", {
    down: { label: "Next row", keys: ["j", "arrowdown"], repeats: true, keyOnly: true },
    up: { label: "Previous row", keys: ["k", "arrowup"], repeats: true, keyOnly: true },
    nextGroup: { label: "Next cluster or intent", keys: ["shift+j", "]"], repeats: true },
    previousGroup: { label: "Previous one", keys: ["shift+k", "["], repeats: true, keyOnly: true },
    tick: { label: "Tick or untick", keys: ["x"], keyOnly: true },
    tickAll: { label: "Tick all or none", keys: ["shift+x"], icon: "check" },
    expand: { label: "Show a family's members", keys: ["e"] },
    rowMenu: { label: "Actions for this row", keys: ["."], icon: "more" },
    conversation: { label: "Read its whole conversation", keys: ["shift+c"], icon: "review" },
    otherSide: { label: "Go to the other side", keys: ["w"], icon: "compare" },
  }),
  ...group("Ticked rows", {
    newIntent: { label: "Make a new intent", keys: ["n"], icon: "plus" },
    addToIntent: { label: "Add to an intent", keys: ["a"], icon: "intents" },
    oneIntent: { label: "Give it one intent only", keys: ["r"], icon: "check" },
    move: { label: "Move to another intent", keys: ["m"], icon: "arrow" },
    copy: { label: "Copy to another intent", keys: ["c"], icon: "plus" },
    remove: { label: "Remove the label", keys: ["backspace", "delete"], icon: "close" },
    outOfScope: { label: "Mark out of scope", keys: ["o"] },
    ignore: { label: "Ignore: not a request", keys: ["i"] },
    findMore: { label: "Find more like this", keys: ["f"], icon: "find" },
  }),
  ...group("Label", {
    toggleIntent: { label: "Choose a suggestion", keys: DIGITS, shown: "1–9", keyOnly: true },
    otherIntent: { label: "Choose another intent", keys: ["/"], icon: "search" },
    finish: { label: "Save and go on", keys: ["enter"], icon: "check" },
    skip: { label: "Skip", keys: ["s", "arrowright"], icon: "arrow" },
    unsure: { label: "Pass on as unsure", keys: ["p"], icon: "help" },
    needsIntent: { label: "Needs a new intent", keys: ["n"], icon: "plus" },
  }),
  ...group("Tidy", {
    same: { label: "Same intent", keys: ["y"], icon: "merge" },
    different: { label: "Different intents", keys: ["n"], icon: "split" },
  }),
  ...group("Find more", {
    accept: { label: "Accept", keys: ["a"], icon: "check" },
    reject: { label: "Reject", keys: ["r"], icon: "close" },
    acceptAbove: { label: "Accept all above", keys: ["shift+a"], icon: "check" },
    rankAgain: { label: "Rank again", keys: ["enter"], icon: "find" },
  }),
  ...group("Suggestions", {
    filterIntent: { label: "Show one intent's", keys: ["f"], icon: "intents" },
    acceptAgreed: { label: "Accept what the audit agrees with", keys: ["shift+y"], icon: "check" },
    suggestAgain: { label: "Audit, or suggest again", keys: ["t"], icon: "suggestions" },
  }),
  ...group("On their screens", {
    goOn: { label: "Take the next step", keys: ["enter"], icon: "arrow" },
    confirm: { label: "Confirm drafted labels", keys: ["y"], icon: "check" },
    filter: { label: "Filter by date or column", keys: ["shift+f"], icon: "search" },
    close: { label: "Close the list of requests", keys: ["escape"], keyOnly: true },
    addFiles: { label: "Add files", keys: ["a"], icon: "upload" },
    editIntent: { label: "Edit the intent", keys: ["d"], icon: "edit" },
    compare: { label: "Side by side", keys: ["v"], icon: "compare" },
    split: { label: "Split the cluster", keys: ["s"], icon: "split" },
    train: { label: "Train a model", keys: ["t"], icon: "model" },
    saveRules: { label: "Check and save the rules", keys: ["mod+enter"], icon: "rules" },
  }),
]);
