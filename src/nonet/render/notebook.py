"""How positions, results and steps show themselves in Jupyter."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from html import escape
from typing import TYPE_CHECKING

from nonet.puzzle import Position
from nonet.render.board import board
from nonet.render.shapes import Shape
from nonet.render.steps import shapes, step_shapes
from nonet.render.svg import svg
from nonet.result import Result

if TYPE_CHECKING:
    from nonet.coach.step import Step


def position_svg(position: Position, over: Iterable[Shape] = ()) -> str:
    return svg([*board(position), *over])


def step_html(step: Step) -> str:
    return _figure(position_svg(step.position, step_shapes(step)), [str(step)])


def result_html(result: Result) -> str:
    if result.givens is None:
        return _figure("", result.remarks())
    position = replace(result.position, marks={}) if result.solution else result.position
    return _figure(position_svg(position, shapes(result)), result.remarks())


def _figure(picture: str, lines: Sequence[str]) -> str:
    return f"<div>{picture}{''.join(f'<p>{escape(line)}</p>' for line in lines)}</div>"
