import { explainTerms } from "../base/terms.js";

explainTerms(document.body);
