"""What each objective learns from images, judged by a Gabor fit that is written apart from ours."""

import numpy as np
import pytest
from harness import PHOTOGRAPHS, check_data, laplace_mixture, refusal, run, summary
from scipy.optimize import least_squares

SIDE = 30
ROW, COLUMN = np.mgrid[:SIDE, :SIDE].reshape(2, -1)


def gabor_residual(shape, field):
    x, y, angle, wavenumber, log_across, log_along = shape
    u = (COLUMN - x) * np.cos(angle) + (ROW - y) * np.sin(angle)
    v = (ROW - y) * np.cos(angle) - (COLUMN - x) * np.sin(angle)
    across, along = np.exp(np.clip([log_across, log_along], -1, 4))
    envelope = np.exp(-np.minimum((u / across) ** 2 + (v / along) ** 2, 60) / 2)
    pair = envelope * [np.cos(wavenumber * u), np.sin(wavenumber * u)]
    return field - np.linalg.solve(pair @ pair.T + 1e-6 * np.eye(2), pair @ field) @ pair


def is_gabor(field):
    """Whether a fit from the field's centre of energy or its strongest pixel reaches 0.7."""
    field = field / np.linalg.norm(field)
    spectrum = abs(np.fft.fft2(field.reshape(SIDE, SIDE), (64, 64)))
    spectrum[0, 0] = 0
    ky, kx = 2 * np.pi * np.fft.fftfreq(64)[list(divmod(spectrum.argmax(), 64))]
    peak = abs(field).argmax()
    for centre in ((field**2 @ COLUMN, field**2 @ ROW), (COLUMN[peak], ROW[peak])):
        start = [*centre, np.arctan2(ky, kx), np.hypot(kx, ky), 1, 1.7]
        fit = least_squares(gabor_residual, start, args=(field,), method="lm", ftol=1e-3)
        if 2 * fit.cost <= 0.3 * field.size * field.var():
            return True
    return False


def gabor_share(model):
    return np.mean([is_gabor(field) for field in model["basis"]])


def largest_correlation(model):
    unit = model["weights"] / np.linalg.norm(model["weights"], axis=1, keepdims=True)
    return abs(unit @ unit.T - np.eye(len(unit))).max()


@pytest.fixture
def learn(tmp_path):
    def learned(*words):
        run("learn", *words, "-o", tmp_path / "model.npz")
        return dict(np.load(tmp_path / "model.npz"))

    return learned


def images(name):
    """The long tests run only where the research data are, as in CI."""
    research = check_data("hyvarinen13")
    return research if name == "research" else PHOTOGRAPHS


@pytest.mark.no_sanitizer
def test_learning_turns_random_filters_into_gabors(learn):
    assert gabor_share(learn(PHOTOGRAPHS, "--patches", 0)) < 0.1
    assert gabor_share(learn(PHOTOGRAPHS)) >= 0.9


@pytest.mark.no_sanitizer
@pytest.mark.parametrize(
    ("objective", "least"),
    [("cauchy", 0.9), ("abs", 0.9), ("exp", 0.9), ("kurtosis", 0.85), ("squares", 0.85)],
)
def test_defaults_give_gabors_in_fixed_point_as_in_float(learn, objective, least):
    q16, q8, reference = (
        gabor_share(learn(images("sample"), "--objective", objective, "--precision", precision))
        for precision in ("q16", "q8", "float")
    )
    assert min(q16, q8, reference) >= least
    assert abs(q16 - reference) <= 0.05
    assert gabor_share(learn(images("research"), "--objective", objective)) >= least


@pytest.mark.no_sanitizer
@pytest.mark.parametrize("precision", ["q16", "q8"])
def test_squares_is_as_sparse_in_fixed_point_as_in_float(tmp_path, precision):
    words = ("--objective", "squares", "--precision", precision, "--seeds", 1, "--lockstep", 6)
    report = summary("compare", images("sample"), *words, "-o", tmp_path)
    assert report["verdict"] == f"{precision} learns as well as float."


@pytest.mark.no_sanitizer
@pytest.mark.parametrize("objective", ["cauchy", "abs", "exp", "kurtosis", "squares"])
def test_each_default_lambda_works(learn, objective):
    model = learn(images("sample"), "--objective", objective, "--decorrelation", "penalty")
    assert gabor_share(model) >= 0.85
    assert largest_correlation(model) < 0.5


@pytest.mark.no_sanitizer
@pytest.mark.parametrize("source", ["sample", "research"])
@pytest.mark.parametrize("rule", [("--batch", "--iterations", 200), ()], ids=["batch", "stream"])
def test_twice_as_many_neurons_as_inputs_learn_distinct_gabors(learn, source, rule):
    model = learn(images(source), "--neurons", 198, *rule)
    assert model["weights"].shape == (198, 99)
    assert largest_correlation(model) <= 0.9
    assert gabor_share(model) >= 0.9


def dark_lines(seed, size=256):
    rng = np.random.default_rng(seed)
    y, x = np.mgrid[:size, :size]
    ink = np.zeros((size, size))
    for angle, px, py in rng.uniform(0, [np.pi, size, size], (20, 3)):
        distance = abs((x - px) * np.cos(angle) + (y - py) * np.sin(angle))
        ink = np.maximum(ink, np.clip(1.5 - distance, 0, 1))
    return 230 - 200 * ink + rng.normal(0, 2, ink.shape)


@pytest.mark.no_sanitizer
@pytest.mark.parametrize("sign", [1, -1], ids=["dark", "bright"])
def test_skewness_learns_lines_of_the_images_polarity(learn, tmp_path, sign):
    stack = np.array([dark_lines(seed) for seed in range(8)], "f4")
    np.save(tmp_path / "lines.npy", stack if sign == 1 else 255 - stack)
    lines = 0
    for field in sign * learn(tmp_path / "lines.npy", "--objective", "skewness")["basis"]:
        trough = field < field.min() / 2
        width, length = np.sqrt(np.linalg.eigvalsh(np.cov(COLUMN[trough], ROW[trough])))
        lines += -field.min() > 1.5 * field.max() and length > 3 * width
    assert lines >= 80


@pytest.fixture
def rows(tmp_path):
    np.save(tmp_path / "rows.npy", laplace_mixture(6, 3000)[0])
    return tmp_path / "rows.npy"


def test_the_batch_protocol_is_the_papers_rprop(learn, rows):
    x = np.load(rows).astype("f8")
    words = (rows, "--batch", "--precision", "float", "--lambda", 0.25)
    w = learn(*words, "--iterations", 0)["weights"]
    steps, last = np.full(w.shape, 0.01), np.zeros(w.shape)
    for _ in range(50):
        a, sd = x @ w.T, np.linalg.norm(w, axis=1, keepdims=True)
        u = w / sd
        cc = u @ u.T - np.eye(len(u))
        crowding = cc @ u - (cc**2).sum(1, keepdims=True) * u
        sign = np.sign((-2 * a / (1 + a**2)).T @ x / len(x) + 2 * (1 - sd) * u - crowding / sd)
        steps *= np.choose((sign * last + 1).astype(int), [0.5, 1, 1.2])
        last = np.where(sign * last < 0, 0, sign)
        w += last * steps
    model = learn(*words)
    np.testing.assert_allclose(model["weights"], w, atol=1e-4)
    np.testing.assert_allclose(model["steps"], steps, atol=1e-4)


def test_squares_gets_500_iterations_of_the_whole_file(rows, tmp_path):
    figures = summary("learn", rows, "--batch", "--objective", "squares", "-o", tmp_path / "m.npz")
    assert (figures["updates"], figures["patches"]) == (500, 500 * 3000)


def test_a_batch_resumes_with_the_same_bits_and_comes_from_a_pipe_too(learn, rows, tmp_path):
    whole = learn(rows, "--batch", "--iterations", 20)["weights"]
    half, piped = tmp_path / "half.npz", tmp_path / "piped.npz"
    run("learn", rows, "--batch", "--iterations", 10, "-o", half)
    assert (learn(rows, "--resume", half, "--iterations", 20)["weights"] == whole).all()
    words = ("-", "--dim", 6, "--batch", "--iterations", 20, "-o", piped)
    run("learn", *words, stdin=np.load(rows).tobytes())
    assert (np.load(piped)["weights"] == whole).all()


def test_clashing_batch_options_are_refused(rows, tmp_path):
    model = tmp_path / "model.npz"
    assert "not both" in refusal("learn", rows, "--iterations", 2, "--patches", 9, "-o", model)
    run("learn", rows, "--iterations", 2, "-o", model)
    assert "--batch" in refusal("learn", rows, "--resume", model, "--batch", "-o", model)


@pytest.mark.parametrize("objective", ["cauchy", "abs", "exp", "kurtosis", "squares"])
def test_the_penalty_finds_a_few_sources_of_unequal_sparseness(learn, tmp_path, objective):
    rng = np.random.default_rng(0)
    loudness = rng.gamma([0.2, 0.5, 1, 2, 4, 8, 30, 100], size=(40_000, 8)) ** 0.5
    sources = rng.laplace(size=loudness.shape) * loudness
    rotation = np.linalg.qr(rng.normal(size=(8, 8)))[0]
    np.save(tmp_path / "mixture.npy", sources / sources.std(0) @ rotation)
    model = learn(tmp_path / "mixture.npy", "--objective", objective, "--decorrelation", "penalty")
    unit = model["weights"] / np.linalg.norm(model["weights"], axis=1, keepdims=True)
    assert abs(unit @ rotation.T).max(0).min() > 0.9


def test_neurons_that_duplicate_are_reported(rows, tmp_path):
    words = ("learn", rows, "--decorrelation", "penalty", "-o", tmp_path / "model.npz")
    assert "nearly the same" in run(*words, "--neurons", 12, "--lambda", 0.001).stderr
    assert "nearly the same" not in run(*words).stderr
