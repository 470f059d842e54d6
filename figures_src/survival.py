"""Figures for the chapter on time to an event, and the patients on whom it works by hand."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from figures_src import style
from treelib import datasets
from treelib.survival import KaplanMeier


def eight_patients() -> Any:
    """Eight heart patients, lettered in order of time, with censored ones between the deaths."""
    patients = pd.read_csv(datasets.heart_failure_path())
    rows = [17, 41, 77, 113, 137, 185, 221, 269]
    return patients.loc[rows, ["ejection_fraction", "time", "DEATH_EVENT"]].set_axis([*"ABCDEFGH"])


def follow_up() -> Figure:
    """The eight patients' times, above their Kaplan-Meier curve."""
    patients = eight_patients()
    time, died = patients["time"].to_numpy(float), patients["DEATH_EVENT"].to_numpy(bool)
    names = patients.index.to_numpy()
    curve = KaplanMeier.of(np.where(died, time, -time))
    figure, (lines, steps) = style.subplots(2, 1, height=4.6, sharex=True)
    style.panels([lines, steps], "follow-up", "Kaplan-Meier curve")
    censored: dict[str, Any] = {"color": style.BLUE, "markerfacecolor": style.PAPER, "ms": 6}

    lines.hlines(names, 0, time, style.SILVER)
    lines.plot(time[died], names[died], "X", color=style.ACCENT, ms=8, label="died")
    lines.plot(time[~died], names[~died], "o", label="censored", **censored)
    lines.set(ylabel="patient", ylim=(len(time) - 0.4, -0.6))

    steps.step(np.r_[0, curve.time], np.r_[1, curve.survival], where="post", color=style.INK)
    steps.plot(time[~died], curve.survival_at(time[~died]), "o", **censored)
    for day, at_risk in zip(time[died], curve.at_risk_at(time[died]), strict=True):
        factor = f"\N{MULTIPLICATION SIGN} {at_risk - 1:.0f}/{at_risk:.0f}"
        style.label(steps, factor, (day, curve.survival_at(day).item()), (2, -4))
    steps.set(xlabel="days", ylabel="chance of being alive", xlim=(0, None), ylim=(0, 1.05))
    style.shared_legend(figure)
    return figure
