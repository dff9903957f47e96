// Every screen, in the sidebar's order. Its name, icon and keys are those of its command.

import { Draft } from "../screens/draft/draft.js";
import { Explore } from "../screens/explore/explore.js";
import { FindMore } from "../screens/find/find.js";
import { History } from "../screens/history.js";
import { Intents } from "../screens/intents/intents.js";
import { Label } from "../screens/label/label.js";
import { Model } from "../screens/model/model.js";
import { Overview } from "../screens/overview/overview.js";
import { Reports } from "../screens/reports.js";
import { Review } from "../screens/review/review.js";
import { Rules } from "../screens/rules/rules.js";
import { Suggestions } from "../screens/suggestions/suggestions.js";
import { Tidy } from "../screens/tidy/tidy.js";
import { Trends } from "../screens/trends/trends.js";

export const SCREENS = [
  { path: "/", command: "goOverview", Component: Overview },
  { path: "/trends", command: "goTrends", Component: Trends },
  { path: "/explore", command: "goExplore", Component: Explore, heading: "Discover" },
  { path: "/tidy", command: "goTidy", Component: Tidy },
  { path: "/draft", command: "goDraft", Component: Draft },
  { path: "/intents", command: "goIntents", Component: Intents },
  { path: "/find", command: "goFind", Component: FindMore },
  { path: "/label", command: "goLabel", Component: Label, heading: "Teach", forLabellers: true },
  { path: "/suggestions", command: "goSuggestions", Component: Suggestions },
  { path: "/review", command: "goReview", Component: Review },
  { path: "/model", command: "goModel", Component: Model },
  { path: "/rules", command: "goRules", Component: Rules, heading: "Project" },
  { path: "/reports", command: "goReports", Component: Reports },
  { path: "/history", command: "goHistory", Component: History, forLabellers: true },
];
