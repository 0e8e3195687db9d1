#pragma once

#include <optional>
#include <string>
#include <vector>
#include "host_tools/io/readers/memory.hpp"
#include "host_tools/io/readers/signal_source.hpp"
#include "host_tools/model/encoding/encoder.hpp"
#include "host_tools/model/run/plan.hpp"
#include "host_tools/model/trainer.hpp"
#include "host_tools/support/feedback.hpp"

namespace qcortex::host {

/// Learns from matrices and applies what it learned, with the results that the program gives for
/// files of the same values. A row is a sample. Bad input throws `Error`, and changes nothing.
class Estimator {
 public:
  explicit Estimator(LearnSettings settings = {}, Machine machine = {}, Callbacks callbacks = {});
  explicit Estimator(Model model, Machine machine = {}, Callbacks callbacks = {});
  static Estimator load(const std::string& path, Machine machine = {}, Callbacks callbacks = {});

  /// Learns afresh.
  void fit(MatrixView samples);
  void fit(RowsView samples);
  /// The same from patches of images: see `images_in_memory` and `open_inputs`.
  void fit(ImageSource images);
  /// Goes on learning from each of these samples once, in order. The first call fixes the
  /// whitening.
  void partial_fit(MatrixView samples);

  /// The sources: a column for each neuron.
  Matrix transform(MatrixView samples) const;
  /// The samples that give these sources.
  Matrix inverse_transform(MatrixView sources) const;
  /// `samples` less the part of the sources that `selection` leaves out.
  Matrix clean(MatrixView samples, const Selection& selection) const;

  /// Sources x raw inputs: what each source adds to a sample when it is 1.
  Matrix patterns() const;
  /// Throws before the first fit.
  const Model& model() const;
  void save(const std::string& path) const;

 private:
  void fit_afresh(const LearnSettings& settings);
  void check_columns(MatrixView samples) const;
  LearnSettings settings_for(std::optional<SignalFile> samples) const;
  /// Encodes block by block, and joins what `finish` makes of the rows and their codes.
  template <class Finish>
  Matrix apply(MatrixView samples, const Selection& selection, Eigen::Index columns,
               const Finish& finish) const;

  LearnSettings settings_;
  Machine machine_;
  Callbacks callbacks_;
  std::optional<Model> model_;
};

}  // namespace qcortex::host
