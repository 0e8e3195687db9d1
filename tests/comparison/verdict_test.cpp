#include <doctest/doctest.h>

#include "host_tools/studies/comparison/lockstep.hpp"

using namespace qcortex;
using namespace qcortex::host;

TEST_CASE("lockstep passes only if every window was shown to be within its rounding") {
  const auto check_with = [](int unexplained, int unbounded) {
    Lockstep lockstep{};
    lockstep.windows.resize(8);
    StageAgreement& traces = lockstep.stages[lockstep_index(Stage::trace)];
    traces.windows = 8;
    traces.unexplained = unexplained;
    traces.unbounded = unbounded;
    const Check check = lockstep.check(lockstep.weights);
    const bool claims_all = check.finding.find("within its rounding") != std::string::npos;
    CHECK(claims_all == (check.result == Result::passed));
    return check.result;
  };
  CHECK(check_with(0, 0) == Result::passed);
  CHECK(check_with(1, 0) == Result::not_judged);
  CHECK(check_with(0, 1) == Result::not_judged);
  CHECK(check_with(3, 0) == Result::failed);
  CHECK(check_with(1, 6) == Result::failed);
}
