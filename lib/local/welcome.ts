/** What `rollcall local` prints once it is ready. Each command works as pasted. */
import { dirname } from "node:path";

/** A program, and whether the user's shell would find it by name. */
export interface Program {
  readonly path: string;
  readonly onPath: boolean;
}

export interface Welcome {
  readonly dir: string;
  readonly endpoint: string;
  readonly namespace: string;
  readonly kubeconfig: string;
  readonly dashboard: string;
  /** The sample client's file, if there is a sample. */
  readonly clientConfig?: string;
  readonly jmp?: Program;
  readonly kubectl?: Program;
}

export function renderWelcome(lab: Welcome): string {
  const { dir, endpoint, namespace, kubeconfig, clientConfig } = lab;
  const jmp = invocation("jmp", lab.jmp);
  const shell = (pool: string, config: string): string =>
    `${shellCommand(lab.jmp, config)} -l pool=${pool} -- j power read`;
  const steps = clientConfig
    ? [
      ["Lease a mock board and read its power", shell("warm", clientConfig)],
      ["The same from a pool that starts at zero boards", shell("cold", clientConfig)],
    ]
    : [[
      "Add a client",
      `${jmp} admin create client tester --kubeconfig ${quote(kubeconfig)} -n ${namespace} ` +
      "--save --unsafe --nointeractive",
    ]];
  const kubectl = `${invocation("kubectl", lab.kubectl)} --kubeconfig ${quote(kubeconfig)}`;
  steps.push(["Watch the boards", `${kubectl} get exporters -w`]);
  return [
    `The lab is ready at ${endpoint}. In another terminal:`,
    ...steps.map(([purpose, command]) => `# ${purpose}\n${command}`),
    `See the lab in a browser: ${lab.dashboard}`,
    `Ctrl-C stops the lab. Its state stays in ${dir}.`,
  ].join("\n\n");
}

export function shellCommand(jmp: Program | undefined, clientConfig: string): string {
  return `${invocation("jmp", jmp)} shell --client-config ${quote(clientConfig)}`;
}

/** By PATH and not by its full name, because `jmp shell` has to find `j` as well. */
function invocation(name: string, program: Program | undefined): string {
  return !program || program.onPath ? name : `PATH=${quote(dirname(program.path))}:"$PATH" ${name}`;
}

function quote(word: string): string {
  return /^[\w@+,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
