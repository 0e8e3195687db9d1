"""Image files, video and folders, against Pillow and NumPy."""

import io
import os
import shutil
import struct
import subprocess
import zlib

import numpy as np
import pytest
from harness import PHOTOGRAPHS, check_data
from PIL import Image, ImageOps
from reading import array, arrays, assert_same, luma, messages, refused

DEEP = np.random.default_rng(0).integers(0, 65536, size=(21, 35, 3), dtype="u2")
COLOUR = Image.fromarray((DEEP >> 8).astype("u1"))
GREY = COLOUR.convert("L")
needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is not installed")


def as_pillow_reads(path):
    image = ImageOps.exif_transpose(Image.open(path))
    if image.mode == "F":
        return np.asarray(image)
    if image.mode.startswith("I"):
        return np.asarray(image) / (32767 if path.name == "earthlab.tif" else 65535)  # it is signed
    return luma(image.convert("RGBA")) / 255


def tiff(blocks, order, **tags):
    """A TIFF file of uncompressed strips or tiles. Tags are given as t256=width."""
    fields = {int(key[1:]): np.atleast_1d(value) for key, value in tags.items()}
    sizes = [len(block) for block in blocks]
    offsets_tag, sizes_tag = (324, 325) if 322 in fields else (273, 279)
    fields |= {offsets_tag: 8 + np.cumsum([0, *sizes[:-1]]), sizes_tag: sizes}
    body, entries = b"".join(blocks), b""
    for tag, values in sorted(fields.items()):
        place = values[0] if len(values) == 1 else 8 + len(body)
        body += np.array(values, order + "u4").tobytes()
        entries += struct.pack(order + "HHII", tag, 4, len(values), place)
    start = (b"II" if order == "<" else b"MM") + struct.pack(order + "HI", 42, 8 + len(body))
    return start + body + struct.pack(order + "H", len(fields)) + entries + bytes(4)


def png(width, height, depth, colour_type, rows):
    def chunk(name, data):
        return (
            struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        )

    header = struct.pack(">IIBB3x", width, height, depth, colour_type)
    data = zlib.compress(b"".join(b"\0" + row.tobytes() for row in rows))
    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", data) + chunk(b"IEND", b"")
    )


@pytest.fixture
def file(tmp_path):
    def save(name, contents, **options):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(contents, bytes):
            path.write_bytes(contents)
        else:
            contents.save(path, **options)
        return path

    return save


@pytest.mark.parametrize(
    "name, modes",
    [("a.png", "1 L LA P RGB RGBA"), ("a.TIF", "1 L LA P RGB RGBA F"), ("a.ppm", "1 L RGB")],
)
def test_lossless_formats(file, name, modes):
    for mode in modes.split():
        path = file(name, COLOUR.convert(mode))
        # Pillow writes a TIFF palette with 65280 as white.
        assert_same(array(path), as_pillow_reads(path), 1 / 255 if mode == "P" else 1e-6)


@pytest.mark.parametrize("mode", ["L", "RGB", "CMYK"])
@pytest.mark.parametrize("name", ["a.jpg", "a.tif"])
def test_jpeg_compression(file, name, mode):
    smooth = GREY.resize((140, 84)).convert(mode)
    path = file(name, smooth, progressive=True, compression="jpeg")
    assert_same(array(path), as_pillow_reads(path), 2 / 255)


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.tif"])
def test_orientation(file, name):
    stored = np.asarray(Image.open(file(name, GREY))) / 255
    turned = [stored, stored[:, ::-1], stored[::-1, ::-1], stored[::-1]]
    turned += [stored.T, stored.T[:, ::-1], stored.T[::-1, ::-1], stored.T[::-1]]
    for code, expected in enumerate(turned, 1):
        exif = Image.Exif()
        exif[274] = code
        assert_same(array(file(name, GREY, exif=exif)), expected)


def test_16_bits_in_either_byte_order(file):
    expected, big = luma(DEEP) / 65535, DEEP.astype(">u2")
    assert_same(array(file("a.png", png(35, 21, 16, 2, big))), expected)
    assert_same(array(file("a.ppm", b"P6 # note\n35 21\n65535\n" + big.tobytes())), expected)
    text = "P3 35 21 65535 " + " ".join(map(str, DEEP.flat))
    assert_same(array(file("a.ppm", text.encode())), expected)
    for order in "<>":
        values, size = DEEP.astype(order + "u2"), {"t256": 35, "t257": 21, "t258": 16}
        planes = [values[..., channel].tobytes() for channel in range(3)]
        padded = np.pad(values, [(0, 11), (0, 13), (0, 0)])
        tiles = [padded[y : y + 16, x : x + 16].tobytes() for y in (0, 16) for x in (0, 16, 32)]
        for blocks, tags in [
            ([values.tobytes()], {}),
            (planes, {"t284": 2}),
            (tiles, {"t322": 16, "t323": 16}),
        ]:
            path = file("a.tif", tiff(blocks, order, t262=2, t277=3, **size, **tags))
            assert_same(array(path), expected)
            assert_same(array(path, "--rgb"), DEEP / 65535)
        negative = file("a.tif", tiff(planes[:1], order, t262=0, **size))
        assert_same(array(negative), 1 - DEEP[..., 0] / 65535)


def test_colour_is_kept_on_request(file, tmp_path):
    turn = Image.Exif()
    turn[274] = 6
    for name, modes in ("a.png", "1 L P RGBA"), ("a.tif", "P RGB CMYK"), ("a.ppm", "1 RGB"):
        for mode in modes.split():
            path = file(name, COLOUR.convert(mode))
            assert_same(
                array(path, "--rgb"), np.asarray(Image.open(path).convert("RGB")) / 255, 0.004
            )
    for mode in "L", "RGB", "CMYK":
        path = file("a.jpg", COLOUR.convert(mode), exif=turn)
        expected = np.asarray(ImageOps.exif_transpose(Image.open(path)).convert("RGB")) / 255
        assert_same(array(path, "--rgb"), expected, 2 / 255)
    for order in "CF":
        np.save(tmp_path / "a.npy", np.array([DEEP], order=order))
        assert_same(array(tmp_path / "a.npy", "--rgb"), DEEP)
    if shutil.which("ffmpeg"):
        assert_same(array(file("a.bmp", COLOUR), "--rgb"), np.asarray(COLOUR) / 255, 2 / 255)


def test_odd_depths(file):
    packed = tiff([bytes.fromhex("123fff")], "<", t256=2, t257=1, t258=12, t262=1)
    assert_same(array(file("a.tif", packed)), [[0x123 / 4095, 1]])
    assert_same(array(file("a.pgm", b"P5\r\n2 1\r\n1023\r\n\x00\x0a\x03\xff")), [[10 / 1023, 1]])
    assert_same(array(file("a.pbm", b"P1 3 1 01 1")), [[1, 0, 0]])


def test_pages_of_a_tiff(file):
    pages = [GREY, GREY.rotate(90, expand=True), ImageOps.invert(GREY)]
    path = file("a.tif", GREY, save_all=True, append_images=pages[1:], compression="tiff_lzw")
    got = arrays(path, "--first", 1)
    assert len(got) == 2
    for image, page in zip(got, pages[1:], strict=True):
        assert_same(image, np.asarray(page) / 255)


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.tif", "a.ppm"])
def test_a_truncated_image_is_refused(file, name):
    whole = file(name, COLOUR).read_bytes()
    for size in 20, len(whole) - 200:
        message = refused(file(name, whole[:size]))
        assert name in message and "cut short" in message


def test_sizes_past_the_limit_are_refused_from_the_header(file):
    jpeg = io.BytesIO()
    GREY.save(jpeg, "JPEG")
    for name, contents in {
        "a.png": png(10**6, 10**6, 8, 0, []),
        "a.pgm": b"P5 99999 99999 255 x",
        "a.tif": tiff([b"xx"], "<", t256=99999, t257=99999, t258=8, t262=1, t259=5),
        "a.jpg": jpeg.getvalue().replace(struct.pack(">HH", 21, 35), b"\xf0\x00" * 2, 1),
    }.items():
        assert "over the limit" in refused(file(name, contents))


def test_log_intensity(tmp_path):
    path, values = tmp_path / "a.npy", DEEP[None, ..., 0] + 2.0
    values[0, 0, :3] = 0, -3, 2
    np.save(path, [values[0], 0 * values[0]])
    assert_same(arrays(path, "--log"), [np.log(values[0].clip(2)), 0 * values[0]])
    np.save(path, values - 30000)
    assert "negative" in refused(path, "--log")
    np.save(path, values[0])
    assert "--log is for images" in refused(path, "--log")


def test_a_nested_folder_with_strays(file, tmp_path):
    file("b/deep/2.png", GREY)
    file('a/<b>&"x.png', COLOUR)
    for name in ".hidden.png", "__MACOSX/1.png", "b/._2.png", "Thumbs.db", "paper.pdf", "data.zip":
        file(name, b"\0junk")
    file("README", b"1 2 3\n")
    for index in range(3):
        file(f"labels/{index}.txt", b"0 0.5 0.25\n")
    np.savez(tmp_path / "model.npz", weights=np.eye(3), steps=np.eye(3))
    (tmp_path / "b/loop").symlink_to(tmp_path)
    (tmp_path / "broken").symlink_to("nowhere")
    os.mkfifo(tmp_path / "pipe")
    assert_same(arrays(tmp_path), [luma(COLOUR) / 255, np.asarray(GREY) / 255])
    assert "skipped 9 stray files" in messages(tmp_path)
    assert "3.png" in refused(file("3.png", b"not a picture").parent)


def test_a_folder_of_recordings_with_a_plot(file, tmp_path):
    assert "holds no images" in refused(tmp_path)
    for name in "1.csv", "2.csv":
        file(name, b"1.5,2\n" * 500)
    plot = file("plot.png", GREY)
    assert array(tmp_path).shape == (1000, 2)
    assert "one kind at a time" in refused(plot, tmp_path / "1.csv")


@needs_ffmpeg
def test_video_under_an_odd_name(tmp_path):
    frames, name = DEEP.transpose(2, 0, 1), "-concat:a|b %d $(x).avi"
    encode = "ffmpeg -v error -f rawvideo -pix_fmt gray16le -s 35x21 -i - -c:v ffv1 a.avi"
    subprocess.run(encode.split(), input=frames.tobytes(), cwd=tmp_path, check=True)
    path = (tmp_path / "a.avi").rename(tmp_path / name)
    assert_same(arrays("./" + name, "--first", 1, cwd=tmp_path), frames[1:] / 65535)
    assert "package ffmpeg" in refused(path, env={"PATH": tmp_path})

    playlist = tmp_path / "list.mp4"
    shutil.copy(path, tmp_path / "a.avi")
    playlist.write_text("ffconcat version 1.0\nfile a.avi\n")
    assert "whitelist" in refused(playlist)
    path.write_bytes(path.read_bytes()[:-900])
    assert "cut short" in refused(path)


@needs_ffmpeg
@pytest.mark.parametrize(
    "name, shape", [("bear.mp4", (82, 480, 854)), ("tree.avi", (68, 240, 320))]
)
def test_research_video(name, shape):
    path = check_data("video") / name
    decode = ["ffmpeg", "-v", "error", "-i", path, "-frames", "1", "-f", "apng", "-"]
    first = Image.open(io.BytesIO(subprocess.run(decode, capture_output=True, check=True).stdout))
    frames = arrays(path)
    assert (len(frames), *frames[0].shape) == shape
    assert abs(frames[0] - luma(first) / 255).mean() < 0.01


def test_van_hateren_images(file):
    assert "3145728" in refused(file("short.imc", bytes(100)))
    paths = sorted(check_data("vanhateren").glob("*.iml"))
    expected = [np.fromfile(path, ">u2").reshape(1024, 1536) / 65535 for path in paths]
    assert_same(arrays(paths[0].parent), expected)


@pytest.mark.parametrize("folder", [PHOTOGRAPHS, "pngsuite", "hyvarinen13", "tiff"], ids=str)
def test_real_images_equal_pillows(folder):
    folder = folder if folder == PHOTOGRAPHS else check_data(folder)
    paths = sorted(path for path in folder.iterdir() if path.suffix not in (".txt", ".md"))
    images = arrays(*paths)
    assert len(images) == len(paths) > 0
    for path, image in zip(paths, images, strict=True):
        # Pillow cannot read float colour, and keeps only 8 bits of 16-bit colour.
        twin = path.with_name(path.name.replace("_predictor3", ""))
        assert_same(image, as_pillow_reads(twin), 1 / 255 if "16.png" in path.name else 1e-6)
