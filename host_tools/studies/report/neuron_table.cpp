#include "host_tools/studies/report/neuron_table.hpp"

namespace qcortex::host {

Table neuron_table(const Sparseness& sparseness, const std::vector<Gabor>& fits) {
  const bool measured = sparseness.loss.size() > 0;
  std::vector<Column> columns = {{"neuron", "Neuron"}};
  if (measured) {
    columns.insert(columns.end(), {{"cauchy_loss", "Mean log(1 + a²)", 4},
                                   {"excess_kurtosis", "Excess kurtosis", 1},
                                   {"skewness", "Skewness", 2}});
  }
  if (!fits.empty()) {
    columns.insert(columns.end(), {{"r_squared", "Gabor R²", 3},
                                   {"orientation_degrees", "Orientation (°)", 0},
                                   {"cycles_per_pixel", "Frequency (cycles/px)", 3},
                                   {"bandwidth_octaves", "Bandwidth (octaves)", 2},
                                   {"sd_along_pixels", "SD along (px)", 1},
                                   {"sd_across_pixels", "SD across (px)", 1},
                                   {"centre_x", "x", 1},
                                   {"centre_y", "y", 1},
                                   {"carrier_cycles_per_pixel", "Carrier (cycles/px)", 3},
                                   {"phase_degrees", "Phase (°)", 0}});
  }
  Table table(columns);
  for (Eigen::Index i = 0; i < std::max(sparseness.loss.size(), std::ssize(fits)); ++i) {
    std::vector<Cell> row = {i};
    if (measured) {
      row.insert(row.end(),
                 {sparseness.loss[i], sparseness.excess_kurtosis[i], sparseness.skewness[i]});
    }
    if (!fits.empty() && fits.at(i).amplitude > 0) {
      const Gabor& fit = fits[i];
      row.insert(row.end(), {fit.r_squared, fit.orientation, fit.peak_frequency(), fit.bandwidth(),
                             fit.along, fit.across, fit.x, fit.y, fit.frequency, fit.phase});
    }
    row.resize(columns.size());  // a flat field has no fit to show
    table.add_row(std::move(row));
  }
  return table;
}

}  // namespace qcortex::host
