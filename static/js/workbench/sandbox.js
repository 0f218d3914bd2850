// The worker in which a student's code runs. It is started from a data: address, so it has an
// origin of its own and none of the site's storage. The page hands it every file.
import { bootPython } from "../runtime/python.js";

let handle;

self.onmessage = async ({ data }) => {
  try {
    if (data.files) {
      const pyodide = await bootPython(data.files);
      pyodide.setStdin({ stdin: () => null });
      handle = pyodide.pyimport("app.workbench.session").handle;
      postMessage({ type: "ready" });
    } else handle(JSON.stringify(data), (message) => postMessage(JSON.parse(message)));
  } catch (error) {
    // A Python traceback ends with its cause.
    postMessage({
      type: "crashed",
      cause: String(error?.message ?? error)
        .trim()
        .split("\n")
        .pop(),
    });
  }
};
