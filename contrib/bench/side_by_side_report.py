"""The tables and the chart that side-by-side makes of its figures."""

import math
from dataclasses import dataclass
from statistics import median

# By system and by the yardstick's name for a figure, its value in each round.
Figures = dict[str, dict[str, list[float]]]


@dataclass(frozen=True)
class Measure:
    name: str
    title: str
    target: float  # times ahead of Slurm
    runs_jobs: bool = False

    @property
    def is_time(self) -> bool:
        return self.name.endswith("_ms")

    @property
    def heading(self) -> str:
        return self.title + (" (ms)" if self.is_time else "")

    def lead(self, figures: Figures) -> float:
        ratio = median(figures["capstan"][self.name]) / median(figures["slurm"][self.name])
        return 1 / ratio if self.is_time else ratio


MEASURES = [
    Measure("start_ms", "Submit to start, one CPU", 20),
    Measure("start_4_nodes_ms", "Submit to start, 4 nodes", 15),
    Measure("jobs_per_s", "Separate jobs run per second", 3, runs_jobs=True),
    Measure("array_tasks_per_s", "Array tasks run per second", 4, runs_jobs=True),
    Measure("submit_ms", "One submit", 1.7),
    Measure("submits_per_s", "Submits per second, 8 clients", 2),
    Measure("list_5000_ms", "List 5,000 jobs", 5),
]
VARIANTS = {"capstan": "Over TCP", "socket": "Over the UNIX socket", "no_login": "Over TCP, without the login shell"}
ARRAY_SHARE_WANTED = 0.5  # of the floor, without the login shell


def measured(figures: Figures) -> list[Measure]:
    return [measure for measure in MEASURES if measure.name in figures["capstan"]]


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}"


def times(ratio: float) -> str:
    """Rounded down, so that a near miss does not read as its target."""
    return f"{math.floor(ratio * 10) / 10:.1f}"


def spread(runs: list[float]) -> str:
    return number(median(runs)) + (f" ({number(min(runs))} to {number(max(runs))})" if len(runs) > 1 else "")


def verdict(value: float, target: float) -> str:
    return "met" if value >= target else "missed"


def table(headings: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [headings, ["---"] * len(headings), *rows])


def against_slurm(figures: Figures, slurm: str) -> str:
    return table(["Measure", "Capstan", slurm, "Capstan is ahead by", "Target"], [
        [each.heading, spread(figures["capstan"][each.name]), spread(figures["slurm"][each.name]),
         f"{times(each.lead(figures))} times", f"{each.target:g}: {verdict(each.lead(figures), each.target)}"]
        for each in measured(figures)])


def against_floor(figures: Figures, system: str, measure: Measure) -> str:
    if measure.name not in figures.get(system, {}):
        return ""
    value = median(figures[system][measure.name])
    if measure.is_time:
        return f"{number(value)}; {value / median(figures['floor']['exec_ms']):.1f} starts"
    floor = "login_scripts_per_s" if measure.runs_jobs and system != "no_login" else "scripts_per_s"
    share = value / median(figures["floor"][floor])
    has_target = system == "no_login" and measure.name == "array_tasks_per_s"
    target = f" (target {ARRAY_SHARE_WANTED:.0%}: {verdict(share, ARRAY_SHARE_WANTED)})" if has_target else ""
    return f"{number(value)}; {math.floor(100 * share)}%{target}"


def tables(figures: Figures, slurm: str) -> str:
    floor = {name: median(runs) for name, runs in figures["floor"].items()}
    rounds = len(figures["capstan"][measured(figures)[0].name])
    parts = [
        against_slurm(figures, slurm),
        f"Each figure is the median of {rounds} rounds, with the range." if rounds > 1 else "That is one round.",
        f"With no batch system, a program takes {floor['exec_ms']:.2f} ms to start, and the machine runs "
        f"{floor['scripts_per_s']:,.0f} scripts a second, or\n{floor['login_scripts_per_s']:,.0f} through `bash -l`. "
        "Below, a time is also given in such starts, and a rate as a share of that floor:\nthe second for jobs that "
        "have a login shell, else the first. The last two columns are of one round.",
        table(["Measure", *VARIANTS.values()],
              [[each.heading, *(against_floor(figures, system, each) for system in VARIANTS)]
               for each in measured(figures)]),
    ]
    if idle := {name: runs[0] for name, runs in figures.get("idle", {}).items()}:
        parts.append(f"An idle server with four nodes has {idle['resident_kb'] / 1024:.1f} MB resident, of which "
                     f"{idle['own_kb'] / 1024:.1f} MB is its own. It used {idle['cpu_ms']:.1f} ms of CPU\n"
                     f"in {idle['seconds']:.0f} seconds.")
    return "\n\n".join(parts)


# The chart has no background. Each colour has a contrast of about 4 to 1 on white and on near black.
INK, MET, MISSED = "#767d86", "#2b7fd9", "#c9650f"
WIDTH, BARS_LEFT, BARS_WIDTH, FIGURES_LEFT, TOP, ROW = 760, 225, 350, 590, 40, 28


def label(x: float, y: float, text: str, anchor: str = "start", colour: str = INK) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{text}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def chart(figures: Figures) -> str:
    """A bar for each measure, from level with Slurm, on a scale of doublings."""
    measures = measured(figures)
    ratios = [1.0, *(each.lead(figures) for each in measures), *(each.target for each in measures)]
    least, most = math.floor(math.log2(min(ratios))), math.ceil(math.log2(max(ratios)))
    bottom = TOP + ROW * len(measures)
    title = "How many times Capstan is ahead of Slurm. The upright marks are the targets."

    def place(ratio: float) -> float:
        return BARS_LEFT + BARS_WIDTH * (math.log2(ratio) - least) / (most - least)

    shapes = [label(WIDTH / 2, 20, title, "middle")]
    for tick in (2.0**power for power in range(least, most + 1)):
        shapes += [box(place(tick), TOP, 0.3, bottom - TOP, INK),
                   label(place(tick), bottom + 17, f"{tick:g}", "middle")]
    for row, each in enumerate(measures):
        lead, y = each.lead(figures), TOP + ROW * row
        colour = MET if lead >= each.target else MISSED
        shapes += [
            label(BARS_LEFT - 10, y + 18, each.title, "end"),
            box(place(min(lead, 1)), y + 8, abs(place(lead) - place(1)), 12, colour),
            box(place(each.target) - 1.5, y + 2, 3, 24, INK),
            label(FIGURES_LEFT, y + 18, f"{times(lead)} (target {each.target:g}: {verdict(lead, each.target)})",
                  colour=colour),
        ]
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 28}" '
        f'viewBox="0 0 {WIDTH} {bottom + 28}" role="img" font-family="sans-serif" font-size="13">',
        f"<title>{title}</title>", *shapes, "</svg>\n"])
