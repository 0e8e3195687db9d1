#include <doctest/doctest.h>

#include "host_tools/numerics/linalg/decompositions.hpp"
#include "host_tools/numerics/linalg/product.hpp"
#include "qcortex/random.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;

Matrix random_matrix(Index rows, Index cols, std::uint32_t seed = 0) {
  Matrix matrix(rows, cols);
  for (Index i = 0; i < matrix.size(); ++i) matrix.data()[i] = Random(seed).at(i) * 0x1p-31 - 1;
  return matrix;
}

double distance(const Matrix& a, const Matrix& b) { return (a - b).norm(); }

void check_eigenpairs(const Matrix& symmetric, Index count) {
  const auto [values, vectors] = leading_eigenpairs(symmetric, count);
  const double tolerance = 1e-11 * symmetric.norm();
  CHECK(std::is_sorted(values.begin(), values.end(), std::greater()));
  CHECK(std::abs(values.sum() - symmetric.trace()) <= tolerance);
  CHECK(distance(product(vectors, symmetric), values.head(count).asDiagonal() * vectors) <=
        tolerance);
  CHECK(distance(gram(vectors.transpose()), Matrix::Identity(count, count)) < 1e-11);
}

}  // namespace

TEST_CASE("products match Eigen's on every vector unit, at sizes around the tiles and blocks") {
  for (int unit = 0; unit <= static_cast<int>(widest_vector_unit()); ++unit) {
    for (const Index rows : {1, 5, 6, 13}) {
      for (const Index depth : {0, 1, 99, 257}) {
        for (const Index cols : {1, 7, 16, 33, 64, 99, 261}) {
          const Matrix a = random_matrix(rows, depth, 1), b = random_matrix(depth, cols, 2);
          const Rows a32 = a.cast<float>(), b32 = b.cast<float>();
          Matrix out(rows, cols);
          Rows out32(rows, cols);
          multiply_strided(strided(a), strided(b), strided(out), 1, Part::whole, VectorUnit(unit));
          multiply_strided(strided(a32), strided(b32), strided(out32), 1, Part::whole,
                           VectorUnit(unit));
          CHECK(distance(out, a.lazyProduct(b)) < 1e-11);
          CHECK(distance(out, out32.cast<double>()) < 1e-3);
        }
      }
    }
  }
}

TEST_CASE("the bits of a product depend neither on layout, threads nor neighbouring rows") {
  const Rows a = random_matrix(500, 300).cast<float>(), b = random_matrix(300, 99).cast<float>();
  const Rows expected = product(a, b), a_transposed = a.transpose(), b_transposed = b.transpose();
  CHECK(product(a, b, 3) == expected);
  CHECK(product(a_transposed.transpose(), b_transposed.transpose()) == expected);
  CHECK(product(a.middleRows(7, 1), b) == expected.middleRows(7, 1));
  CHECK(gram(a, 4) == product(a_transposed, a));
}

TEST_CASE("eigenpairs hold for full, deficient, repeated and zero spectra") {
  const Matrix rotation = nearest_orthonormal(random_matrix(90, 90));
  for (const Index count : {1, 20, 90}) {
    check_eigenpairs(gram(random_matrix(200, 90)), count);
    check_eigenpairs(gram(random_matrix(5, 90)) * 1e30, count);
    check_eigenpairs(gram(rotation), count);
    check_eigenpairs(gram(rotation.topRows(12)), count);
    check_eigenpairs(Matrix::Identity(90, 90), count);
    check_eigenpairs(Matrix::Ones(90, 90), count);
    check_eigenpairs(Matrix::Zero(90, 90), count);
  }
  check_eigenpairs(Matrix::Constant(1, 1, 3), 1);
}

TEST_CASE("a few eigenpairs of a large matrix are the leading ones, however often they repeat") {
  constexpr Index size = 260;
  const Matrix rotation = nearest_orthonormal(random_matrix(size, size));
  const Vector falling = Vector::LinSpaced(size, 1, size).array().pow(-2);
  const Vector in_fives = (Vector::LinSpaced(size, 5, size + 4) / 5).array().floor().inverse();
  const Vector deficient = (falling.array() > 0.02).select(falling, 0);
  for (const Vector& spectrum : {falling, in_fives, deficient, Vector::Ones(size).eval(),
                                 (0 * falling).eval(), (1e-30 * falling).eval()}) {
    const Matrix symmetric = gram(Matrix(spectrum.cwiseSqrt().asDiagonal() * rotation));
    const auto [values, vectors] = leading_eigenpairs(symmetric, 22);
    CHECK((values - spectrum).cwiseAbs().maxCoeff() <= 1e-5 * spectrum[4] + 1e-12 * spectrum[0]);
    CHECK(distance(product(vectors, symmetric), values.head(22).asDiagonal() * vectors) <=
          1e-9 * spectrum[0]);
    CHECK(gram(vectors.transpose()).isIdentity(1e-9));
  }
}

TEST_CASE("the pseudo-inverse keeps its digits when the matrix is nearly singular") {
  const Vector gains = Vector::LinSpaced(8, 0, -20).array().exp();
  const Matrix a =
      product(nearest_orthonormal(random_matrix(8, 8, 1)),
              Matrix(gains.asDiagonal() * nearest_orthonormal(random_matrix(8, 8, 2))));
  CHECK(product(pseudo_inverse(a, 1e-12), a).isIdentity(1e-5));
}

TEST_CASE("the pseudo-inverse of nearly orthonormal rows has every digit") {
  for (const int rows : {1, 7, 20}) {
    const Matrix weights =
        nearest_orthonormal(Matrix::Random(rows, 20)) + Matrix::Random(rows, 20) / 200;
    const Matrix inverse = pseudo_inverse(weights);
    const Matrix projection = inverse * weights;
    CHECK((weights * inverse).isIdentity(1e-13));
    CHECK(projection.isApprox(projection.transpose(), 1e-13));
  }
}

TEST_CASE("the nearest orthonormal matrix undoes a symmetric stretch") {
  const Matrix rows = nearest_orthonormal(random_matrix(8, 20));
  CHECK(distance(gram(rows.transpose()), Matrix::Identity(8, 8)) < 1e-12);
  CHECK(distance(nearest_orthonormal(product(gram(random_matrix(30, 8)), rows)), rows) < 1e-12);
}

TEST_CASE("the pseudo-inverse inverts wide, tall and deficient matrices") {
  for (const Matrix& a : {random_matrix(8, 20), random_matrix(20, 8), gram(random_matrix(3, 9))}) {
    const Matrix inverse = pseudo_inverse(a);
    CHECK(distance(product(product(a, inverse), a), a) < 1e-10);
    CHECK(distance(product(product(inverse, a), inverse), inverse) < 1e-10);
  }
}

}  // namespace qcortex::host
