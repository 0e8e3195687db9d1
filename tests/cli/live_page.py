"""docs/live-arithmetic.md in Python, with its names and in its order. It uses none of the core."""

import copy
import struct
import zlib
from collections import Counter
from types import SimpleNamespace

import numpy as np
from arithmetic_page import divide, root, sat, sat16, sat32

L = 2**30 - 1
width = np.vectorize(lambda value: int(value).bit_length(), otypes=[np.int64])


def near(x, s):
    return (x << np.maximum(-s, 0)) + (1 << np.maximum(s, 0) >> 1) >> np.maximum(s, 0)


def fit(x, s, m):
    u = np.clip(-s, 0, width(m) - 1)
    return sat(near(x, np.clip(s, 0, 30)), m >> u) << u


def peak(rows):
    return width(abs(rows).max(-1, keepdims=True))


def draw(*labels):
    k = np.zeros(1, np.uint32)
    for label in labels:
        k = k + np.array(label + 1, np.uint32, ndmin=1) * np.uint32(0x9E3779B9)
        k = (k ^ k >> 16) * np.uint32(0x7FEB352D)
        k = (k ^ k >> 15) * np.uint32(0x846CA68B)
        k ^= k >> 16
    return k


def sparseness(size, square):
    return 2608 - np.minimum((size**2 << 4) // (square + 1), 4096)


def zeros(names, *shape):
    return {name: np.zeros(shape, np.int64) for name in names.split()}


def stuck(known):
    return (known.run == -8) & (known.still == 1)


class Tracker:
    """`events` counts the rare branches, so that a test can tell that it reached them."""

    def __init__(self, channels, memory=0):
        self.N = self.K = N = K = channels
        self.MEMORY = memory
        self.T = next(2 * most for most in (16, 32, 64, 128) if most >= K)
        self.t, self.c = int(width(self.T)) - 1, int(width(N - 1))
        self.B = min(14, (31 - self.c) // 2)
        self.OLDEST = min(max(memory >> self.t, 16), 65536) if memory else 65536
        self.now = SimpleNamespace(
            **zeros("offset slope usual_peak usual_range e run still", N),
            **zeros("size square own flat", K),
            **zeros("w a", K, N),
            chorus=0,
            age=0,
            phase=0,
        )
        self.kept = copy.deepcopy(self.now)
        vars(self).update(zeros("recent epoch last", K, K), **zeros("quiet_size quiet_square", K))
        self.raw = np.zeros((self.T, N), np.int64)
        self.samples = self.quiet_samples = self.experience = self.changes = 0
        self.length = self.evidence = self.soft = self.listened = self.convinced = 0
        self.cause = self.back = self.usual_misfit = 0
        self.power = 2**22
        self.events = Counter()

    def present(self, rows):
        """Returns the sources of `rows`, which start a window."""
        sources = []
        for first in range(0, len(rows), self.T):
            window = rows[first : first + self.T].astype(np.int64)
            entries, offsets, shifts = self.filters()
            sources.append(sat32(window @ entries.T + offsets >> shifts))
            self.raw[: len(window)] = window
            self.samples += len(window)
            if len(window) == self.T:
                self.end_window()
        return np.concatenate(sources)

    @property
    def centre(self):
        return near(self.now.offset, 16)

    @property
    def reach(self):
        return np.maximum(self.raw.max(0) - self.centre, self.centre - self.raw.min(0))

    @property
    def silent(self):
        return (self.range == 0) | (self.range << 13 < self.now.usual_range)

    @property
    def fitting(self):
        return width(self.now.usual_peak) - 21

    def keep(self, cause):
        self.kept = copy.deepcopy(self.now)
        self.cause, self.back = cause, 0

    def unlock(self):
        if self.now.phase == 1:
            self.now.phase = 2
            self.changes += 1

    def cut(self, least, to):
        self.now.age = min(self.now.age, max(least, to))

    def end_window(self):
        self.range = np.ptp(self.raw, axis=0)
        self.mean = mean = self.raw.sum(0) << 16 - self.t

        usual = self.kept.usual_range
        well = stuck(self.kept) | ((3 * self.range << 8 >= usual) & (self.range << 8 <= 4 * usual))
        self.back = self.back + 1 if self.cause and well.all() else 0
        trusted, locked = self.now.run == 64, self.now.phase == 1
        bursting = (trusted & (self.range << 8 > 8 * self.now.usual_range)).any()
        if (trusted & self.silent).any() and self.back == 0 and (self.cause == 0 or locked):
            self.keep(2)
        elif bursting and self.cause == 0 and locked:
            self.keep(1)
        if self.back == 4:
            if self.cause != 1 or 2 * self.now.age < self.kept.age:
                present, self.now = self.now.offset, copy.deepcopy(self.kept)
                nearer = abs(present - mean) < abs(self.kept.offset - mean)
                self.now.offset = np.where(nearer, present, self.kept.offset)
                self.now.slope[:] = self.recent[:] = self.epoch[:] = self.last[:] = 0
                self.length = self.evidence = 0
                self.experience, self.power = min(self.now.age, 1024), 2**22
                self.events["restored"] += 1
            self.cause = self.back = 0

        now = self.now
        now.run = np.where(self.silent, np.clip(now.run - 1, -8, -1), np.clip(now.run + 1, 1, 64))
        now.still = (self.range == 0).astype(np.int64)
        d = abs(mean - now.offset)
        far = (d > self.range << 17) & ((d > now.usual_peak << 10) | (now.run < -1))
        jumps = (now.usual_peak == 0) | far
        now.offset[jumps], now.slope[jumps] = mean[jumps], 0

        loud = (self.range > 0) & (self.reach << (9 if self.soft == 8 else 10) > now.usual_peak)
        in_use = (self.range > 0) | (now.usual_range > 0)
        self.soft = min(self.soft + 1, 8) if 4 * loud.sum() <= in_use.sum() else 0
        if self.soft < 8:
            self.listened = self.convinced = 0
        if self.cause == 2 and ((now.run == -8) & (self.kept.run == 64)).any():
            self.cause = 3
            if self.soft == 0:
                self.cut(0, 8)
                self.unlock()
                self.events["upset"] += 1

        if self.soft == 8 or (self.soft > 0 and now.age == 0):
            self.wait()
        else:
            self.learn()

        d = sat(mean - now.offset, 2 * now.usual_peak + 256 << 8)
        d[self.reach << 4 > now.usual_peak] = 0
        now.slope = sat(now.slope + near(d, 8), 2**31 - 1 << 16)
        now.offset = sat(now.offset + near(d, 4) + now.slope, 2**31 - 1 << 16)

    def rounded(self, m):
        s = np.maximum(peak(m) - self.B, 0)
        return near(m, s), s

    def hear(self):
        K, e = self.K, self.now.e
        w16, s = self.rounded(self.now.w)
        middle = near(self.now.offset + 7 * self.mean, 19)
        r = abs(self.raw - middle).max(0) << 3 >> e + 3
        g = max(width(r + (r >> 8) + 8).max() - self.B, 0)
        down, up = np.clip(e + g - 4, 0, 31), np.maximum(4 - e - g, 0)
        noise = draw(self.samples // self.T, np.arange(self.raw.size).reshape(self.raw.shape))
        dither = noise.astype(np.int32) >> min(25 + g, 31)
        x = near(((self.raw >> down) - (middle >> down) << up) + dither, 4)
        y = fit(x @ w16.T, 20 - s.T - g, 2**15 - 1)
        energy = (y**2 >> 7).sum(1)
        linear = True
        for p in np.flatnonzero(energy > K << 15):
            linear &= abs(y[p]).max() < 2**14
            gain = (root(K << 15) << 15) // (root(int(energy[p])) + 1)
            x[p], y[p] = near(x[p] * gain, 15), near(y[p] * gain, 15)
        v = near(y, 4)
        f = np.where(self.now.flat == 1, sat(v - sat(v, 67), 255), sat(v, 24))
        sums = abs(y).sum(0), (y**2).sum(0), (abs(y).sum(1) ** 2).sum()
        size, square, chorus = (total << 8 - self.t for total in sums)
        self.events["saturated"] += not linear
        self.events["flat"] += self.now.flat.any()
        return SimpleNamespace(
            x=x,
            y=y,
            f=f,
            g=g,
            energy=energy,
            linear=linear,
            size=size,
            square=square,
            chorus=chorus,
        )

    def learn(self):
        now = self.now
        first = now.age == 0
        now.age = min(now.age + 1, self.OLDEST)
        self.experience = min(self.experience + 1, now.age, 1024)
        slowness = width(self.experience) - 1
        for usual, new in (now.usual_peak, self.reach << 8), (now.usual_range, self.range << 8):
            moved = usual + (np.minimum(new, 4 * usual + 256) - usual >> slowness)
            usual[:] = np.where(usual == 0, new, moved)
        if first:
            now.e = np.clip(self.fitting, -3, 18)
            common = np.minimum(now.usual_peak.sum() // self.N, 4 * now.usual_peak)
            d = np.maximum(2 * (np.maximum(common, now.usual_peak // 4) >> 8 + now.e) // 5, 8)
            now.w, now.a = np.diag(2**30 // d), np.diag(d << 14)

        heard = self.hear()
        for name in "size", "square", "chorus":
            vars(now)[name] += vars(heard)[name] - vars(now)[name] >> min(slowness, 8)
        now.own = sparseness(now.size, now.square)
        now.flat = ((now.own < -16) & (now.age >= 16)).astype(np.int64)
        apart = (now.size.sum() ** 2 - (now.size**2).sum() >> 8) + 1
        shared = (
            np.clip(now.chorus - now.square.sum() - apart, 0, apart) << 8
        ) // apart * 2608 >> 8

        G = sat(near(heard.f.T @ heard.y, self.t + 4), 2**14 - 1)
        u = int(width(now.age)) - 1
        ideal, fastest = (7 << 8 + u) // now.age, 5 << 6 + u
        rate = min(ideal, fastest)
        curvature = np.maximum(np.maximum(now.own - shared, -now.own), 102)
        turning = np.minimum(1024 * ideal // curvature, fastest)
        turn = np.minimum(
            np.add.outer(turning, turning) >> 1, 2 * np.minimum.outer(turning, turning)
        )
        E = -(2 * rate // 5) * (G + G.T) - turn * (G - G.T)
        np.fill_diagonal(E, -3 * rate * sat(heard.square - 2**28 >> 16, 2**17) >> 3)
        top, most = (abs(E) >> 7).sum(1).max(), 3 << 12 + u
        if top > most:
            E = E * ((most << 15) // top) >> 15

        patterns, weights = self.rounded(now.a), self.rounded(now.w)
        slow = max(width(abs(G).sum(1).max()), 14)
        if heard.linear:
            self.add(now.a, heard.f.T @ heard.x, self.t + slow - 20 - heard.g)
        self.play(now.a, *patterns, -near(E.T, u - 7) - heard.linear * (G << 28 - slow), 28)
        self.play(now.w, *weights, E, 21 + u)

        self.pace(G)
        full = (heard.energy.sum() >> self.t) // self.K
        level = min(full, 2**17) << 9
        self.power += level - self.power >> 9
        if self.power < 2**22 // 3 or self.power > 3 * 2**22:
            self.events["raised" if self.power < 2**22 else "lowered"] += 1
            self.scale(slice(None), raise_them=self.power < 2**22)
            if level == 2**26:
                self.experience = 0
            else:
                self.power = 2**22
            if full >= 2**21:
                self.cut(0, 32)
                self.unlock()
        self.refit()

    def add(self, m, sums, shift):
        m[:] = sat(m + fit(sums, shift, L), L)

    def play(self, m, m16, s, D, fraction):
        D = D >> s.max() - s.T
        z = np.maximum(peak(D) + 1 - self.B, 0)
        self.add(m, near(D, z) @ m16, fraction - s.max() - z)

    def pace(self, G):
        now, K = self.now, self.K
        mature, others = min(128, self.OLDEST), 1 - np.eye(K, dtype=np.int64)
        self.recent += near(G + G.T - self.recent, 3)
        q = 2**20 // (abs(np.diag(self.recent)) + 600)
        misfit = min(q @ ((self.recent**2 >> 10) * others) @ q >> 20, K << 12) // K << 8
        if misfit > self.usual_misfit + 2**17:
            self.cut(4, 3 * now.age // 4)
            if 4 * now.age <= mature:
                self.unlock()
        self.usual_misfit += misfit - self.usual_misfit >> 7
        self.epoch += G
        self.length += 1
        if self.length >= np.clip(now.age // 4, 16, 256):
            sums = sat16(near(self.epoch, 4)) * others
            lengths = root(int((sums**2).sum())) * root(int((self.last**2).sum())) + 1
            cosine = divide(256 * (sums * self.last).sum(), lengths)
            by_chance = np.clip(now.age // 32, 32, 128)
            self.evidence = max(self.evidence + K * (K - 1) * (cosine - by_chance), 0)
            self.last, self.epoch[:], self.length = sums, 0, 0
            if self.evidence > 2048:
                self.evidence = 0
                self.cut(48, 5 * now.age // 8)
                self.events["lagged"] += 1
        if now.phase != 1 and (now.square < 2**26).any():
            self.cut(0, 64)
        if now.age >= mature:
            now.phase = 1

    def scale(self, channels, raise_them):
        doubled, halved = (self.now.w, self.now.a) if raise_them else (self.now.a, self.now.w)
        doubled[:, channels] = 2 * sat(doubled[:, channels], L // 2)
        halved[:, channels] = near(halved[:, channels], 1)

    def refit(self):
        e, bits = self.now.e, peak(self.now.w.T)[:, 0]
        lower = (e > np.maximum(self.fitting, -3)) & (bits > 16)
        higher = (e < np.minimum(self.fitting - 1, 18)) & (bits < 30)
        e[lower] -= 1
        e[higher] += 1
        self.scale(lower, raise_them=False)
        self.scale(higher, raise_them=True)

    def wait(self):
        now = self.now
        self.quiet_samples += self.T
        if now.age == 0 or 4 * (self.range > 0).sum() <= self.N:
            return
        unformed = now.phase == 0 and (now.age < 16 or (now.square < 2**26).any())
        drowned = (self.range >= 64) & (self.range << 16 < now.usual_range)
        if unformed or (self.listened >= 512 and 2 * drowned.sum() > self.N):
            if not unformed and self.cause < 2:
                self.keep(2)
            now.phase = 0
            now.w[:] = now.a[:] = now.usual_peak[:] = now.usual_range[:] = now.age = 0
            self.recent[:] = self.epoch[:] = self.last[:] = self.length = self.evidence = 0
            self.events["restarted"] += 1
            return
        heard = self.hear()
        if self.listened % 256 == 0:
            self.quiet_size[:] = self.quiet_square[:] = 0
        self.quiet_size += heard.size
        self.quiet_square += heard.square
        self.listened += 1
        if self.listened % 256 != 0:
            return
        found = (1 - 2 * now.flat) * sparseness(self.quiet_size >> 8, self.quiet_square >> 8) > 32
        self.convinced = self.convinced + 1 if 2 * found.sum() > self.K else 0
        if self.convinced == 2 or self.listened == 65536:
            self.soft = self.listened = self.convinced = self.experience = 0
            self.power = 2**22
            if self.cause < 2:
                self.keep(2)
            now.usual_peak, now.usual_range = self.reach << 8, self.range << 8
            for _ in range((width(self.K << 28) - width((self.quiet_square >> 8).sum())) // 2):
                self.refit()
                self.scale(slice(None), raise_them=True)
            self.events["followed"] += 1

    def filters(self):
        now = self.now
        gap, plain = now.e - now.e.min(), 14 + now.e.min()
        up = np.minimum(30 - self.c - peak(abs(now.w) >> gap), 31 - plain)
        entries = now.w << np.maximum(up - gap, 0) >> np.maximum(gap - up, 0)
        entries[:, stuck(now) & (self.soft < 8)] = 0
        shifts = plain + up[:, 0]
        return entries, (1 << shifts - 1) - entries @ self.centre, shifts

    def patterns(self):
        shifts = np.minimum(29 - self.c - self.now.e, 31)
        offsets = (self.centre << shifts) + (1 << shifts - 1)
        return (self.now.a >> 30 - self.now.e - shifts).T, offsets, shifts

    def checkpoint(self):
        def packed(types, source, names):
            columns = np.broadcast_arrays(*(np.ravel(vars(source)[name]) for name in names.split()))
            return b"".join(
                struct.pack("<" + types, *values) for values in zip(*columns, strict=True)
            )

        def knowledge(known):
            return (
                packed("qqqqihh", known, "offset slope usual_peak usual_range e run still")
                + packed("qqii", known, "size square own flat")
                + packed("q", known, "chorus")
                + packed("i", known, "w")
                + packed("i", known, "a")
            )

        settings = b"QCLV" + struct.pack("<IHHI", 1, self.N, self.K, self.MEMORY)
        state = (
            packed("QQii", self, "samples quiet_samples experience power")
            + knowledge(self.now)
            + packed("ii", self.now, "age phase")
            + packed("Iiii", self, "changes length evidence usual_misfit")
            + packed("h", self, "recent")
            + packed("i", self, "epoch")
            + packed("h", self, "last")
            + packed("III", self, "soft listened convinced")
            + packed("qq", self, "quiet_size quiet_square")
            + packed("II", self, "cause back")
            + packed("ii", self.kept, "age phase")
            + knowledge(self.kept)
            + packed("i", self, "raw")
        )
        return b"".join(part + struct.pack("<I", zlib.crc32(part)) for part in (settings, state))
