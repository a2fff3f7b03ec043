"""Make the example pictures, and the README's, with the synthesiser: python make_pictures.py"""

import json
from pathlib import Path

import numpy as np
from PIL import Image

import nonet
from nonet.training.synth.app import draw_app
from nonet.training.synth.dice import Dice
from nonet.training.synth.fonts import Fonts
from nonet.training.synth.hands import Hands
from nonet.training.synth.paper import draw_paper
from nonet.training.synth.scene import content_of, photograph, play

HERE = Path(__file__).parent
# Picked to look tidy and to be read without doubt: these are demonstrations, not a sample.
SEEDS = {"newspaper": 5, "in-progress": 37, "app": 2}


def picture(name: str, seed: int, hands: Hands) -> tuple[nonet.Position, np.ndarray]:
    dice = Dice(f"{name} {seed}")
    (givens,) = nonet.generate(seed=list(SEEDS).index(name), symmetry="rotational")
    position = nonet.Position(givens)
    if name != "newspaper":
        played = play(givens, nonet.solve(givens).solution, 0.45, 0.6, Dice(name))
        entries = bytearray(played.entries.digits)
        slip = played.entries.filled[9]
        entries[slip] = entries[slip] % 9 + 1
        position = nonet.Position(givens, nonet.Grid.of(entries), played.marks)
    if name == "app":
        return position, draw_app(content_of(position), hands.fonts, dice).image
    board = draw_paper(content_of(position), hands, dice)
    return position, photograph(board.image, hands.fonts, dice, harshness=0.25).pixels


def main() -> None:
    hands = Hands(Fonts(), sources=["letterforms"])
    lines = []
    for name, seed in SEEDS.items():
        position, pixels = picture(name, seed, hands)
        path = HERE / f"{name}.{'png' if name == 'app' else 'jpg'}"
        Image.fromarray(pixels).save(path, quality=90)
        label = {
            "file": path.name,
            "digits": position.grid,
            "givens": position.givens,
            "solution": (truth := nonet.solve(position)).solution,
            "mistakes": truth.mistakes,
            "marks": truth.marks,
        }
        lines.append(json.dumps(label) + "\n")
    (HERE / "labels.jsonl").write_text("".join(lines))

    photo = HERE / "in-progress.jpg"
    pair = np.hstack([Image.open(photo), nonet.draw(photo, nonet.scan(photo))])
    Image.fromarray(pair).save(HERE.parent / "docs/before-after.jpg", quality=85)


if __name__ == "__main__":
    main()
