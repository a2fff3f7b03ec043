"""What lenses, light, sensors and JPEG do to a picture, grey or colour."""

import math

import cv2
import numpy as np
from numba import njit

from nonet.arrays import Array
from nonet.training.synth.dice import Dice

_NOISE = np.random.default_rng(0).standard_normal(1 << 21, np.float32)
_ROUGH = 48  # side of the maps that smooth effects are worked out on


def shrink(image: Array, side: int) -> Array:
    """A square picture at a lower resolution."""
    while len(image) >= 2 * side:
        image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(image, (side, side))


def smear(image: Array, length: float, angle: float) -> Array:
    """As if the camera moved this many pixels in that direction."""
    middle, steps = math.ceil(length / 2), max(9, math.ceil(length))
    kernel = np.zeros((2 * middle + 1, 2 * middle + 1), np.float32)
    for step in np.linspace(-length / 2, length / 2, steps):
        x, y = round(step * math.cos(angle)), round(step * math.sin(angle))
        kernel[middle + y, middle + x] += 1 / steps
    return cv2.filter2D(image, -1, kernel)


def defocus(image: Array, most: float, dice: Dice) -> Array:
    """Blur or shake of up to about `most` pixels, and a phone's sharpening."""
    match dice.weighted({"sharp": 3, "soft": 5, "shaken": 2}):
        case "soft":
            across = dice.uniform(0.3, max(most, 0.4))
            image = cv2.GaussianBlur(image, (0, 0), across, sigmaY=across * dice.scale(0.7, 1.3))
        case "shaken":
            image = smear(image, dice.uniform(1, 3.2) * most, dice.uniform(0, math.pi))
    if dice.chance(0.2):
        amount = dice.uniform(0.3, 1.3)
        image = cv2.addWeighted(image, 1 + amount, cv2.blur(image, (5, 5)), -amount, 0)
    return image


def _light(height: int, width: int, dice: Dice) -> Array:
    """Uneven light, with the shadow of a hand or a phone, a crease, or a screen's moire."""
    light: Array = np.exp(
        dice.clouds(_ROUGH, dice.randint(2, 5)) * np.float32(dice.uniform(0, 0.22))
    )
    light *= np.float32(dice.triangular(0.4, 1.15, 0.95) / light.mean())
    light = cv2.resize(light.clip(max=1.08), (width, height))  # more would burn out pencil
    if dice.chance(0.3):
        shape = cv2.resize(dice.clouds(_ROUGH, dice.randint(2, 6)), (width, height))
        edge = np.float32(dice.scale(2, 60))
        light = light * (1 - np.float32(dice.uniform(0.15, 0.6)) * np.clip(shape * edge, 0, 1))
    if dice.chance(0.05):
        waves = dice.within(1.2) * np.arange(width) + dice.within(1.2) * np.arange(height)[:, None]
        light = light * (1 + np.float32(dice.uniform(0.02, 0.09)) * np.sin(waves, dtype=np.float32))
    return np.asarray(light)


@njit(cache=True, fastmath=True)
def _sense(image: Array, light: Array, noise: Array, spread: float, stride: int) -> Array:
    """Light and noise in one pass over (h, w, channels); a stride of 0 makes the noise grey."""
    out = np.empty_like(image)
    for y in range(image.shape[0]):
        for x in range(image.shape[1]):
            for channel in range(image.shape[2]):
                grain = noise[y * image.shape[1] + x + channel * stride]
                value = image[y, x, channel] * light[y, x] + spread * grain
                out[y, x, channel] = min(255, max(0, value))
    return out


def expose(image: Array, dice: Dice, harshness: float = 1) -> Array:
    """Contrast, colour cast, light and noise. A real photo has some already and takes less."""
    contrast = dice.triangular(1 - 0.65 * harshness, 1.2, 0.95)
    haze = (1 - contrast) * dice.uniform(110, 230)
    if image.ndim == 3:
        fading = dice.choice([0, 0, dice.uniform(0, 0.7)])
        mix = contrast * ((1 - fading) * np.eye(3) + fading / 3) * np.exp(0.08 * dice.normal(3, 1))
        image = cv2.transform(image, np.column_stack([mix, np.full(3, haze)]))
    else:
        image = cv2.addWeighted(image, contrast, image, 0, haze)
    light = _light(image.shape[0], image.shape[1], dice)
    spread = dice.scale(0.4, 7 * harshness) * float(light[0, 0]) ** 0.5
    noise, stride = _NOISE[dice.randrange(1000) :], dice.choice([0, 7919])
    return _sense(np.atleast_3d(image), light, noise, spread, stride).reshape(image.shape)


def compress(image: Array, dice: Dice, quality: tuple[int, int] = (30, 92)) -> Array:
    _, jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, dice.randint(*quality)])
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_UNCHANGED))


def ruin(image: Array, pitch: float, dice: Dice) -> Array:
    """Harm that leaves some digits illegible, from which a network learns when to doubt."""
    match dice.choice(["tiny", "blurred", "smeared", "blocky", "dark"]):
        case "tiny":
            return shrink(image, round(len(image) * dice.uniform(6.5, 12) / pitch))
        case "blurred":
            return cv2.GaussianBlur(image, (0, 0), pitch * dice.uniform(0.06, 0.15))
        case "smeared":
            return smear(image, pitch * dice.uniform(0.2, 0.5), dice.uniform(0, math.pi))
        case "blocky":
            return compress(image, dice, (1, 18))
    dim = np.full(image.shape[:2], dice.scale(0.03, 0.25), np.float32)
    noise, spread = _NOISE[dice.randrange(1000) :], dice.uniform(0.5, 3)
    return _sense(image, dim, noise, spread, dice.choice([0, 7919]))


def bend(size: int, reach: float, dice: Dice) -> Array:
    """(size, size, 2) shifts of about `reach`, as on a page that is not flat."""
    bumps = dice.randint(3, 5)
    shifts = np.dstack([dice.clouds(size, bumps), dice.clouds(size, bumps)])
    if dice.chance(0.5):
        along = np.linspace(0, 1, size)[:: dice.choice([1, -1])]
        spine = 6 * np.exp(-along * dice.uniform(3, 8))
        fold = 6 * np.abs(along - dice.uniform(0.2, 0.8))
        ripple = 2 * np.sin(along * dice.uniform(4, 11) + dice.uniform(0, 7))
        profile = dice.choice([spine, fold, ripple])
        lean = 0.7 * dice.normal(2) + np.linspace(-1, 1, size)[:, None] * [0, dice.within(1)]
        curl = (profile - profile.mean())[None, :, None] * lean[:, None]
        shifts += curl if dice.chance(0.5) else curl.transpose(1, 0, 2)[..., ::-1]
    return np.asarray(shifts * np.float32(reach))
