"""docs/arithmetic.md in Python, with its names and in its order. It uses none of the core."""

import math
from collections import defaultdict, namedtuple
from types import SimpleNamespace

import numpy as np

Format = namedtuple("Format", "bits fraction rounding")
NEAREST, TRUNCATE, STOCHASTIC = range(3)
MOVE, REST, UNDO = range(3)
CAUCHY, ABS, EXP, SKEWNESS, KURTOSIS, SQUARES = range(6)
CONSTRAINT, PENALTY = range(2)
SPARSE, FLAT, MILD = range(3)


def divide(x, y):
    return np.sign(x) * (abs(x) // y)


def near(x, s):
    return (x + (1 << s - 1)) >> s if s > 0 else x << -s


def near_each(rows, shifts):
    return np.array([near(row, shift) for row, (shift,) in zip(rows, shifts, strict=True)])


def sat(x, m):
    return np.minimum(np.maximum(x, -m), m)


def sat16(x):
    return sat(x, 2**15 - 1)


def sat32(x):
    return sat(x, 2**31 - 1)


def top(form):
    return 2 ** (form.bits - 1) - 1


def rounded(form, x, s, r):
    if form.rounding == STOCHASTIC:
        return (x + r % 2**s) >> s
    return near(x, s) if form.rounding == NEAREST else x >> s


def fit(form, x, f, r):
    return sat(rounded(form, x, f - form.fraction, r), top(form))


@np.vectorize
def width(x):
    return int(x).bit_length()


@np.vectorize
def root(x):
    d = ((int(x) >> 32).bit_length() + 1) // 2
    return math.isqrt(int(x) >> 2 * d) << d


def total(values):
    """The sum of each row, as a column."""
    return values.sum(axis=1, keepdims=True)


def decay(y):
    part = np.minimum(y, 2**24)
    d = 2**30 - 4 * part + near(16 * part**2, 31)
    for _ in range(8):
        d = near(d**2, 30)
    return np.where(y > 2**24, 0, d)


SLOPES = {
    CAUCHY: lambda b: divide(-(b << 31), 2**20 + b**2),
    ABS: lambda b: -np.sign(b) * 2**20,
    EXP: lambda b: divide(-b * decay(b**2), 2**19),
    SKEWNESS: lambda b: b**2,
    KURTOSIS: lambda b: divide(b**3, 2**10),
}


class Layer:
    """Rows are neurons. `files` collects each stage, and `events` the rarer branches taken."""

    def __init__(self, settings, start):
        self.s = s = SimpleNamespace(**settings)
        self.input, self.response, self.drive, self.trace, self.weight, self.step_format = (
            Format(*(settings[f"{name}_{part}"] for part in ("BITS", "FRACTION", "ROUNDING")))
            for name in ("INPUT", "RESPONSE", "DRIVE", "TRACE", "WEIGHT", "STEP")
        )
        self.n, self.i = np.arange(s.NEURONS)[:, None], np.arange(s.INPUTS)
        self.w = start.reshape(s.NEURONS, s.INPUTS)
        self.step = np.full_like(self.w, self.raw_step(s.FIRST_STEP))
        self.last, self.g = np.zeros_like(self.w), np.zeros_like(self.w)
        self.kind = np.full_like(self.n, SPARSE)
        self.shaped = bool(s.ADAPT_POLARITY and s.BOUNDED)
        self.sums = np.zeros((4, s.NEURONS, 1), np.int64)  # count, squares, cubes, fourths
        self.start_schedule(0)
        self.lateral = self.m = np.zeros((s.NEURONS, s.NEURONS), np.int64)
        self.exponent = np.zeros((s.NEURONS, 1), np.int64)
        self.t = 0
        self.files, self.events = defaultdict(list), set()

    def start_schedule(self, age):
        self.age, self.span, self.waited, self.peak = age, 1, 0, 0
        self.tide = self.idle = self.fewest = self.level = 0
        self.searching = False

    @property
    def fine(self):
        return self.s.FINE > 0 and self.age >= self.s.ANNEAL

    @property
    def polarity(self):
        return np.where(self.kind == FLAT, -1, 1)

    @property
    def boost(self):
        return (self.kind == FLAT) * int(self.shaped)

    def write(self, name, values):
        self.files[name] += values.ravel().tolist()

    def draw(self, *labels):
        mask, k = 2**32 - 1, self.s.SEED
        for label in labels:
            k = (k + ((label + 1) & mask) * 0x9E3779B9) & mask
            k = (k ^ k >> 16) * 0x7FEB352D & mask
            k = (k ^ k >> 15) * 0x846CA68B & mask
            k = k ^ k >> 16
        return k

    def raw_step(self, c):
        return min(max(near(c, 24 - self.step_format.fraction), 1), top(self.step_format))

    def store(self, exact, number):
        q = fit(self.weight, exact, 28, self.draw(5, self.t, self.n, number, self.i))
        while True:
            self.w = q << 14 - self.weight.fraction
            too_long = total(self.w**2) > 3 * 2**28
            if not too_long.any():
                return
            self.events.add("halved")
            q = np.where(too_long, divide(q, 2), q)

    def admit(self, samples):
        longest, energy = self.s.CONTRAST_LIMIT >> 16, total(samples**2)
        scale = np.where(energy > longest**2, (longest << 15) // (root(energy) + 1), 2**15)
        return fit(self.input, samples * scale, 23, self.draw(1, energy, self.i))

    def table(self, a):
        slope = SLOPES[self.s.OBJECTIVE](sat(a << 10 - self.response.fraction, 2**20))
        shift = 20 - self.drive.fraction
        if self.drive.rounding == TRUNCATE:
            return sat(slope >> shift, top(self.drive))
        return np.sign(slope) * sat(near(abs(slope), shift), top(self.drive))

    def cube(self, a):
        b = sat(a << 10 - self.response.fraction, 2304)
        slope = near(3 * near(b**2, 10) * b, 8)
        return sat(near(slope, 16 - self.drive.fraction), top(self.drive))

    def listen(self, y):
        b = sat(near(y, self.input.fraction + 9), 127)
        q = near(b**2, 5)
        heard = np.array([total(values) for values in (np.ones_like(b), q, q * b, q**2)])
        self.sums = self.sums - (self.sums >> (4 if self.age < self.s.ANNEAL else 6)) + heard

    def lateral_drives(self, a, p):
        fraction = self.response.fraction
        z = near(sat(a, sat16(32 << fraction)) ** 2, 2 * fraction - 3) - 8
        for column in z.T:
            self.m = sat32(self.m + np.outer(column, column))
        noise = self.draw(3, self.t, self.n, p)

        def drives(n, k):
            f = max(6 - k, self.drive.fraction - fraction)
            heard = sat16(near(self.lateral[n] @ z, max(15 - k - f, 1)))
            return fit(self.drive, -a[n] * heard, f + fraction, noise[n])

        return np.array([drives(n, k) for n, k in enumerate(self.exponent[:, 0])])

    def window(self, samples):
        s, p = self.s, np.arange(len(samples))
        x = self.admit(samples)
        v = sat(near(self.w, 7), 127) << 7 if s.BYTE_WEIGHTS else self.w
        y = v @ x.T
        f = self.input.fraction + 14 + (self.kind == MILD) * int(self.shaped)
        offset = np.array([2 * int(f"{place % 64:06b}"[::-1], 2) - 63 for place in p])
        dithered = y + (offset << f - self.response.fraction >> 7) * self.fine
        noise = self.draw(2, self.t, self.n, p)
        a = np.array([fit(self.response, dithered[n], f[n, 0], noise[n]) for n in range(len(y))])
        e = self.lateral_drives(a, p) if s.OBJECTIVE == SQUARES else self.table(a)
        e = np.where(self.boost, self.cube(a), e)
        noise = self.draw(4, self.t, self.n, p[:, None, None], self.i)
        products = e.T[:, :, None] * x[:, None, :]
        for term in fit(self.trace, products, self.input.fraction + self.drive.fraction, noise):
            self.g = sat(self.g + term, top(self.trace))
        for name, values in ("inputs", x), ("responses", a.T), ("drives", e.T):
            self.write(name, values)

        if s.WINDOW > 1 and abs(x - x[0]).max() <= 2**self.input.fraction // 4:
            self.events.add("still")
            self.g, self.m, self.waited = 0 * self.g, 0 * self.m, 0
        else:
            if s.OBJECTIVE == SQUARES:
                self.learn_laterals()
            if s.ADAPT_POLARITY:
                self.listen(y[:, :128])
            self.waited += 1
            if self.waited == self.span:
                self.update()
        self.t += 1

    def update(self):
        self.write("traces", self.g)
        if abs(self.g).max() == top(self.trace):
            self.events.add("full trace")
        if self.s.DECORRELATION == CONSTRAINT:
            self.under_constraint()
        else:
            self.under_penalty()
        self.write("weights", self.w)
        self.write("carries", self.g)
        self.write("kinds", self.kind)
        self.write("polarities", self.polarity)

    def play(self, responder, probe, carrier, shift, own):
        c = sat16(near(responder @ probe.T - own * (self.n == self.n.T), shift))
        self.write("overlaps", c)
        for j in range(self.s.NEURONS):
            self.g = sat32(self.g - np.outer(c[:, j], carrier[j]))
        return c

    def project(self, d):
        along = sat32(near(total(self.g * d), 14))
        self.g = sat32(self.g - near(along * d, 14))

    def floor(self):
        s, since = self.s, self.age - self.s.ANNEAL
        if since < 0:
            return s.LAST_FLOOR + (s.FIRST_FLOOR - s.LAST_FLOOR) * -since // s.ANNEAL
        if s.FINE == 0:
            return s.LAST_FLOOR
        halvings, rest = divmod(since, 2 * s.FINE)
        return s.LAST_FLOOR * (4 * s.FINE - rest) // (4 * s.FINE) >> halvings

    def rprop(self):
        s, old, sign = self.s, self.step, np.sign(self.g)
        floor = self.floor()
        up, down = near(s.GROWTH, 10), near(s.SHRINK, 10)
        agree = sign * self.last
        factor = np.select([agree > 0, agree < 0], [up, down], 2**14)
        new = rounded(self.step_format, old * factor, 14, self.draw(6, self.t, self.n, self.i))
        new = np.where(agree > 0, np.maximum(new, old + (up > 2**14)), new)
        self.step = np.minimum(np.maximum(new, self.raw_step(floor)), self.raw_step(s.CEILING))
        self.last = np.where((agree < 0) & (s.REVERSAL != MOVE), 0, sign)
        move = np.where((agree < 0) & (s.REVERSAL == UNDO), sign * old, self.last * self.step)
        self.store((self.w << 14) + (move << 28 - self.step_format.fraction), 0)
        for name, values in ("gradients", self.g), ("steps", self.step), ("moved", self.w):
            self.write(name, values)

    def margin(self):
        return 128 if self.tide < 2 else 64

    def judge(self, bits):
        count, squares, cubes, fourths = self.sums
        judged, squares = count >= 512, np.maximum(squares, 1)
        excess = np.minimum(256 * fourths * count // squares**2, 4096) - 768
        if self.s.ROWS and self.s.CONTRAST_LIMIT == 255 << 24:
            excess = np.where(squares < 20 * count, np.maximum(excess, 256), excess)
        skew = 8 * (abs(cubes) // squares) ** 2 * count // squares
        mean_step = total(self.step) // self.s.INPUTS << 24 - self.step_format.fraction
        finest = min(self.weight.fraction, self.step_format.fraction)
        self.advance(
            undecided=(judged & (abs(excess) < self.margin())).sum(),
            contrast=(judged * np.minimum(abs(excess), 512)).sum(),
            restless=(mean_step > 8 * self.floor() + 2 ** (28 - finest)).sum(),
            bits=bits,
        )
        if self.searching:
            line = self.margin() if self.tide % 2 else -self.margin()
        else:
            line = np.where(self.kind == FLAT, 25, -25)
        peaked = excess > (192 if self.fine else 64) + 2 * skew
        kind = np.select([excess < line, peaked], [FLAT, SPARSE], MILD)
        self.kind = np.where(judged, kind, self.kind)
        self.events |= {name for k, name in ((FLAT, "flat"), (MILD, "mild")) if k in self.kind}

    def advance(self, undecided, contrast, restless, bits):
        s = self.s
        if self.fine:
            self.events.add("fine")
            self.peak = max(self.peak, contrast)
            usual = self.level or 16 * bits
            self.level = usual - usual // 4 + 4 * bits
            steep = s.ROWS == 0 and 16 * bits > usual + 48
            if steep or 4 * contrast + 100 * s.NEURONS < 3 * self.peak:
                self.events.add("lost")
                return self.start_schedule(s.ANNEAL // 2)
            if 4 * restless > s.NEURONS:
                self.events.add("restless")
                return self.start_schedule(s.ANNEAL)
        free = undecided + s.INPUTS - s.NEURONS
        first = s.ANNEAL // 4 if free**2 > 2 * s.WINDOW else s.ANNEAL - s.ANNEAL // 4
        in_time = first <= self.age < s.ANNEAL and self.tide < 4
        self.searching = in_time and undecided > 0 and free > 1
        if self.searching:
            if self.idle == 0 or undecided < self.fewest:
                self.fewest, self.idle = undecided, 0
            self.idle += 1
            if self.idle > max(free**2 >> 13, 32):
                self.events.add("tide")
                self.tide, self.idle = self.tide + 1, 0
        if not self.searching:
            self.age += 1

        wanted = 0
        if self.searching:
            wanted = min(free**2 * (1 if self.tide < 2 else 4), s.ROWS or math.inf)
        elif self.fine and s.ROWS:
            wanted = max(s.ROWS // 24, 1024)
        elif self.fine:
            wanted = s.WINDOW << min((self.age - s.ANNEAL) // s.FINE, 13) + 1
        room = 2 ** min(max(self.trace.bits - 1 - self.trace.fraction, 0), 17)
        self.span, self.waited = max(min(wanted, room, 100_000) // s.WINDOW, 1), 0

    def under_constraint(self):
        self.project(self.w)
        self.g = self.polarity * self.g
        bits = (width(total((abs(self.g) >> 5) ** 2)) + 1) // 2 + 5 + self.boost
        k = max(int(bits.max()) - 12, -4)
        voice = near_each(self.g, k - self.boost)
        self.g = voice << 14
        self.write("tangents", self.g)
        self.files["shifts"].append(k)

        self.play(self.w, voice, self.w, 14, 0)

        self.rprop()
        h = near(self.g, 14)
        spent = 3 * total(abs(h)) // (2 * self.s.INPUTS)
        kept = sat16(near((h - np.sign(self.g) * spent) * (self.s.CARRY >> 16), 8))

        self.settle()
        self.judge(k + 12)
        own = k - self.boost
        self.g = near_each(self.polarity * sat(kept, top(self.trace) >> np.maximum(own, 0)), -own)

    def settle(self):
        far = 512**2 if self.age + 1 >= self.s.ANNEAL else 4096**2
        for number in range(1, 25):
            self.g = 0 * self.g
            c = self.play(self.w, self.w, self.w, 15, 2**28)
            done = total(c**2).max() <= far
            row = total(abs(c)).max() + 2**13
            if number == 1 and not done and row > 20480:
                self.events.add("crowded")
                self.store(self.w * (root((20480 << 16) // row) << 6), number)
            else:
                self.store((self.w << 14) + sat(self.g, 2**30), number)
            self.write("settling", self.w)
            if done:
                break
        self.files["passes"].append(number)

    def under_penalty(self):
        s = self.s
        length = root(total(self.w**2)) + 1
        d = sat16(near(self.w * (2**44 // length), 30))
        if not s.BOUNDED:
            self.project(d)
        gain = s.GAIN >> 8
        for _ in range(s.DEGREE):
            gain = gain * 2**14 // np.maximum(length, 2**12)
        mean = sat32(divide(self.g << 22 - self.trace.fraction, s.WINDOW))
        own = sat32(near(mean * gain, 16) + near((2**14 - length) * d, 5))
        self.g = sat(near(own * ((length << 24) // s.LAMBDA), 11), 2**29)

        c = self.play(d, d, d, 15, 2**28)
        self.g = sat32(self.g + near(total(c**2) * d, 13))

        self.rprop()
        self.advance(0, 0, 0, 0)
        self.files["passes"].append(0)
        self.g = 0 * self.g

    def learn_laterals(self):
        own = self.n == self.n.T
        cov = divide(self.m << 6, self.s.WINDOW)
        var = np.maximum(cov.diagonal(), 2**8)[:, None]
        others = np.where(own, 0, sat16(divide(divide(cov << 24, var.T), var)))
        rows = np.where(own, divide(-total(others * cov), var), others)
        self.exponent = 0 * self.exponent
        while (too_large := (total(abs(rows)) > 2**17) | (total(rows != sat16(rows)) > 0)).any():
            rows = np.where(too_large, divide(rows, 2), rows)
            self.exponent = np.minimum(self.exponent + too_large, 8)
            self.events.add("lateral exponent")
        self.lateral = rows
        self.m = 0 * self.m
