// Succeeds if the estimator takes one of two mixed sources out, and opens what it saved.

#include <host_tools/model/estimator.hpp>
#include <random>

int main(int argc, char** argv) {
  using namespace qcortex::host;
  if (argc != 2) return 2;
  std::mt19937 random(1);
  std::exponential_distribution<double> draw;
  const Matrix sources =
      Matrix::NullaryExpr(20'000, 2, [&] { return draw(random) - draw(random); });
  const Matrix mixing{{3, 2}, {-1, 1}};
  const Matrix mixed = sources * mixing;
  const MatrixView samples(mixed.data(), mixed.rows(), mixed.cols());

  Estimator ica({.rule = {.precision = "q8", .seed = 7}});
  ica.fit(samples);
  ica.save(argv[1]);
  const Matrix cleaned = Estimator::load(argv[1]).clean(samples, {.left_out = {0}});
  return cleaned.isApprox(sources.col(1) * mixing.row(1), 0.1) ? 0 : 1;
}
