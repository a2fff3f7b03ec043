import json
from fractions import Fraction
from itertools import islice

import av
import numpy as np
import pytest
from typer.testing import CliRunner

import nonet
from nonet.cli.app import app

PUZZLES = nonet.generate(2, seed=11, symmetry="rotational")
SOLUTIONS = [nonet.solve(puzzle).solution for puzzle in PUZZLES]
CODECS = {
    "mp4": ("libx264", "aac"),
    "mov": ("libx264", "pcm_s16le"),
    "avi": ("mpeg4", "mp2"),
    "webm": ("libvpx", "libopus"),
}


@pytest.fixture(scope="module")
def frames(filmed):
    """One puzzle, another, and the first again."""
    shots = (islice(filmed(puzzle, (320, 240)), 12) for puzzle in (*PUZZLES, PUZZLES[0]))
    return [frame.pixels for shot in shots for frame in shot]


def record(path, frames, times=None, rotation=0, indexed_first=True):
    video_codec, audio_codec = CODECS[path.suffix[1:]]
    options = {"movflags": "faststart"} if indexed_first and video_codec == "libx264" else {}
    with av.open(str(path), "w", container_options=options) as file:
        video = file.add_stream(video_codec, 20, bit_rate=2_000_000)
        audio = file.add_stream(audio_codec, 48_000, layout="mono")
        stored = [np.rot90(pixels, -rotation // 90).copy() for pixels in frames]
        video.codec_context.height, video.codec_context.width = stored[0].shape[:2]
        if rotation:
            video.set_display_rotation(rotation)
        for number, pixels in enumerate(stored):
            frame = av.VideoFrame.from_ndarray(pixels)
            frame.pts, frame.time_base = times[number] if times else number, Fraction(1, 20)
            tone = 9000 * np.sin(np.arange(2400 * number, 2400 * (number + 1)) / 20)
            sound = av.AudioFrame.from_ndarray(tone.astype(np.int16)[None], layout="mono")
            sound.sample_rate, sound.pts = 48_000, 2400 * number
            file.mux(video.encode(frame) + audio.encode(sound))
        file.mux(video.encode() + audio.encode())
    return path


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.mark.parametrize("kind", CODECS)
def test_one_record_for_each_distinct_puzzle(tmp_path, frames, kind):
    path = record(tmp_path / f"café 100%d.{kind}", frames)
    for source in (path, path.read_bytes()):
        results = nonet.scan(source)
        assert [(r.index, r.solution) for r in results] == list(enumerate(SOLUTIONS, 1))
        assert results[0].time < 0.6 <= results[1].record()["time"] < 1.2


@pytest.mark.parametrize(("kind", "rotation"), [("mp4", 0), ("mp4", -90), ("mov", 180)])
def test_the_drawn_video_keeps_timing_rotation_and_sound(tmp_path, frames, kind, rotation):
    times = [number + number // 5 for number in range(len(frames))]
    source, output = record(tmp_path / f"in.{kind}", frames, times, rotation), tmp_path / "out.mp4"
    printed = run("solve", source, "--json", "-o", output).stdout.splitlines()
    drawn, plain = list(map(json.loads, printed)), nonet.scan(source)
    assert [result["solution"] for result in drawn] == SOLUTIONS
    assert np.abs(np.subtract(drawn[0]["corners"], plain[0].corners)).max() < 15
    with av.open(output) as file:
        assert [stream.codec_context.name for stream in file.streams] == ["h264", "aac"]
        written = list(file.decode(video=0))
    with av.open(output) as file:
        sound = np.hstack([frame.to_ndarray()[0] for frame in file.decode(audio=0)])
    assert len(sound) / 48_000 == pytest.approx(len(frames) / 20, abs=0.1)
    assert sound.std() > 0.1
    assert [frame.time for frame in written] == pytest.approx(np.divide(times, 20), abs=1e-3)
    assert {(f.width, f.height, f.rotation, f.format.name) for f in written} == {
        (320, 240, 0, "yuv420p")
    }
    for number, solution in ((8, SOLUTIONS[0]), (20, SOLUTIONS[1])):
        (result,) = nonet.scan(written[number].to_ndarray(format="rgb24"))
        assert result.position.grid == solution
        assert np.sum(result.corners[0]) < 200  # upright


@pytest.mark.parametrize("kind", CODECS)
def test_a_truncated_video_gives_what_it_can_and_an_error(tmp_path, frames, kind, capfd):
    content = record(tmp_path / f"whole.{kind}", frames).read_bytes()
    first, *_, last = nonet.scan(content[: len(content) // 2])
    assert (first.solution, last.status) == (SOLUTIONS[0], "error")
    assert "cut short: it was read up to" in last.message
    assert "@" not in capfd.readouterr().err  # FFmpeg's own complaints


def test_a_video_that_lost_its_index_writes_nothing(tmp_path, frames):
    path = record(tmp_path / "cut.mp4", frames, indexed_first=False)
    path.write_bytes(path.read_bytes()[:20_000])
    assert [result.message for result in nonet.scan(path)] == ["the video is cut short"]
    assert run("solve", path, "-o", tmp_path / "out.mp4").exit_code == 2
    assert list(tmp_path.iterdir()) == [path]


def test_a_video_with_no_grid_gets_one_record(tmp_path, frames):
    path = record(tmp_path / "dark.mp4", [frames[0] * 0] * 4)
    assert [result.status for result in nonet.scan(path)] == ["no_grid"]


def test_real_clips(data):
    folder = data / "pictures/dev/video"
    labels = list(map(json.loads, (folder / "labels.jsonl").read_text().splitlines()))[:4]
    results = nonet.scan_many(folder / label["file"] for label in labels)
    assert [result.solution for result in results] == [label["solution"] for label in labels]
