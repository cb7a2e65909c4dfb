"""Print docs/commands.md from the program's own help, so that the two cannot disagree.

Usage: python tools/command_reference.py build/bin/roughcut > docs/commands.md
"""

import re
import subprocess
import sys

HEAD = """\
# Command reference

`roughcut COMMAND --help` prints the same, and `make reference` writes this page from it.

Results go to standard output; notices and progress go to standard error. The same input gives the
same bytes at any `--threads`, unless a time limit was hit, but for a codebook's date. A `COLS`
option takes names separated by commas, and may be repeated. Ctrl-C stops any command, and leaves no
output file.

| Exit status | Meaning |
|---|---|
| 0 | Done |
| 1 | The data is not safe, or cannot be made safe |
| 2 | Bad input or usage |
| 3 | A limit stopped the work, so the result is incomplete |
"""
Entry = tuple[str, str]


def help_of(*command: str) -> str:
    return subprocess.check_output([*command, "--help"], text=True)


def entries(text: str, heading: str) -> list[Entry]:
    """Each name under a heading, with its description, which starts in column 32."""
    found: list[list[str]] = []
    for line in text.partition(f"{heading}:\n")[2].partition("\n\n")[0].splitlines():
        name, description = (
            (line[:32], line[32:]) if line[31:32] == " " != line[32:33] else (line, "")
        )
        if name.strip():
            found.append([" ".join(name.split())])
        found[-1].append(description)
    return [(name, " ".join(words).strip()) for name, *words in found if "--help" not in name]


def table(options: list[Entry]) -> str:
    rows = [f"`{name}`\0{description}".replace("|", "\\|") for name, description in options]
    return "| Option | Meaning |\n|---|---|\n" + "".join(f"| {row} |\n" for row in rows).replace(
        "\0", " | "
    )


def reference(program: str) -> str:
    commands = dict(entries(help_of(program), "Commands"))
    helps = {name: help_of(program, name) for name in commands}
    options = {
        name: entries(helps[name], "POSITIONALS") + entries(helps[name], "OPTIONS")
        for name in commands
    }
    every = [entry for name in commands for entry in options[name] if entry[0].startswith("--")]
    shared = [entry for entry in dict.fromkeys(every) if every.count(entry) > len(commands) // 2]

    parts = [HEAD]
    for name, summary in commands.items():
        examples = re.sub(r"^ +", "", helps[name].partition("Examples:\n")[2], flags=re.MULTILINE)
        taken = ", ".join(f"`{entry[0].split()[0]}`" for entry in options[name] if entry in shared)
        parts += [
            f"## {name}\n\n{summary}.\n\n```sh\n{examples.strip()}\n```\n",
            table([entry for entry in options[name] if entry not in shared]),
            f"[Shared options](#shared-options): {taken}.\n",
        ]
    return "\n".join([*parts, "## Shared options\n", table(shared)])


if __name__ == "__main__":
    print(reference(sys.argv[1]), end="")
