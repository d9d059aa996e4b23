import type { Format } from "../scan/stream";
import { ansible } from "./ansible";
import { bazel } from "./bazel";
import { build } from "./build";
import { convey } from "./convey";
import { crash } from "./crash";
import { ginkgo } from "./ginkgo";
import { ginkgoExcerpt } from "./ginkgoExcerpt";
import { gocheck } from "./gocheck";
import { goTest } from "./goTest";
import { gotestsum } from "./gotestsum";
import { leak } from "./leak";
import { openshift } from "./openshift";
import { race } from "./race";
import { tparse } from "./tparse";

/** A line goes to the first that knows it. */
export const FORMATS: Format[] = [
  goTest,
  gotestsum,
  tparse,
  race,
  crash,
  leak,
  build,
  ginkgo,
  openshift,
  gocheck,
  convey,
  bazel,
  ansible,
  ginkgoExcerpt,
];
