#include "host_tools/studies/show/exhibit.hpp"

#include <fmt/format.h>

#include "host_tools/io/whitening/whitening_file.hpp"
#include "host_tools/studies/report/text.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

/// Enough for 300 dots an inch across the page of a journal.
constexpr int print_size = 2400;

std::string data_in_words(const Whitening& whitening) {
  const std::string raw = whitening.side == 0
                              ? fmt::format("{} channels", whitening.raw())
                              : fmt::format("{1} patches of {0} x {0} pixels", whitening.side,
                                            whitening.bands == 3 ? "colour" : "grey");
  return fmt::format("{}, whitened to {} components with {:.1f}% of the variance", raw,
                     whitening.kept(), 100 * whitening.variance_kept());
}

std::string survey_in_words(const RecordingSurvey& survey) {
  const auto& rate = survey.measures.rate;
  std::string words = fmt::format("{} has {} samples", survey.info.name, survey.rows);
  if (rate) {
    words += fmt::format(" at {:g} Hz{} ({:.1f} s)", *rate,
                         rate == survey.info.implied_rate ? " by its time column" : "",
                         static_cast<double>(survey.rows) / *rate);
  }
  if (survey.left_out > 0) words += fmt::format(", of which {} are not measured", survey.left_out);
  return words + (rate ? "." : ". Its sample rate is unknown, so mains hum cannot be marked.");
}

/// A sentence for each part that there is.
std::vector<std::string> facts(const Exhibit& exhibit) {
  std::vector<std::string> lines;
  if (const auto& model = exhibit.model; model && model->live) {
    lines.push_back(
        fmt::format("{} holds the filters of {} sources after {} samples of a live stream.",
                    exhibit.name, model->weights.rows(), model->counters.patches));
  } else if (model) {
    lines.push_back(fmt::format(
        "{} holds {} neurons in {} arithmetic, which {} after {} samples and {} updates.",
        exhibit.name, model->weights.rows(), precision_name(model->design),
        model->finished() ? "converged" : "had not converged", model->counters.patches,
        model->counters.updates));
    lines.push_back(fmt::format("Its input is {}.",
                                exhibit.whitening
                                    ? data_in_words(*exhibit.whitening)
                                    : fmt::format("{} white values", model->weights.cols())));
  } else if (exhibit.whitening) {
    lines.push_back(
        fmt::format("{} holds a whitening: {}.", exhibit.name, data_in_words(*exhibit.whitening)));
  }
  if (exhibit.sources && exhibit.sources->survey) {
    lines.push_back(survey_in_words(*exhibit.sources->survey));
  }
  if (exhibit.fields) {
    lines.push_back(
        fmt::format("{:.0f}% of the basis functions fit a Gabor with an R² of {} or more.",
                    100 * gabor_share(exhibit.fields->fits), good_gabor_fit));
  }
  if (const auto& record = exhibit.record) {
    lines.push_back(fmt::format(
        "{} holds {} snapshots of {} neurons with {} inputs, from {:.0f} to {:.0f} samples.",
        record->name, record->patches.size(), record->neurons, record->inputs,
        record->patches.minCoeff(), record->patches.maxCoeff()));
  }
  return lines;
}

void add_fields(Page& page, const Model& model, const ImageFields& fields) {
  page.heading("Fields");
  const std::string order = fmt::format(
      "Neurons count from 0 along the rows, {} to a row, and each is scaled on its own.",
      square_columns(fields.basis.rows()));
  page.figures(
      {{field_sheet(fields.basis, fields.side),
        "Basis functions: what each neuron stands for. " + order},
       {field_sheet(model.filters(), fields.side), "Filters: what each multiplies a patch by."}});
  page.heading("Gabor fits");
  const Plot tuning{"Tuning",
                    {"Orientation (°)", Scale::linear, 0, 180},
                    {"Frequency (cycles per pixel)", Scale::linear, 0},
                    {fields.dots(&Gabor::orientation, &Gabor::peak_frequency)}};
  const Plot centres{"Centres",
                     {"Column", Scale::linear, 0, fields.side - 1},
                     {"Row", Scale::linear, 0, fields.side - 1},
                     {fields.dots(&Gabor::x, &Gabor::y)}};
  const Plot shapes{"Shapes",
                    {"SD across the stripes (pixels)", Scale::linear, 0},
                    {"SD along them (pixels)", Scale::linear, 0},
                    {fields.dots(&Gabor::across, &Gabor::along)}};
  page.figures({{tuning}, {centres}, {shapes}});
  page.table(fields.table);
}

}  // namespace

std::string Exhibit::words() const {
  std::string text = fmt::to_string(fmt::join(facts(*this), "\n"));
  if (has_rule()) text += "\nSettings: " + settings_in_words(describe(model->design));
  if (sources) text += "\n\n" + sources->table().text();
  return text;
}

nlohmann::ordered_json Exhibit::figures() const {
  nlohmann::ordered_json all{{"kind", model ? "model" : record ? "record" : "whitening"}};
  if (has_rule()) {
    all["settings"] = describe(model->design);
    all["finished"] = model->finished();
    all["patches"] = model->counters.patches;
    all["updates"] = model->counters.updates;
  }
  if (whitening) {
    all["patch_size"] = whitening->side;
    all["components"] = whitening->kept();
    all["variance_kept"] = whitening->variance_kept();
  }
  if (record) all["snapshots"] = record->patches.size();
  if (fields) all["neurons"] = fields->table.json();
  if (sources) {
    all["channels"] = sources->channels;
    all["scalp_maps"] = sources->scalp.has_value();
    all["sources"] = sources->table().json();
  }
  if (sources && sources->survey) {
    const RecordingSurvey& survey = *sources->survey;
    all["samples"] = survey.rows;
    all["left_out"] = survey.left_out;
    all["sample_rate"] = survey.measures.rate.value_or(NAN);
  }
  return all;
}

std::string Exhibit::sheet(bool png, int columns) const {
  if (fields) {
    return png ? field_sheet(fields->basis, fields->side, columns, print_size).bytes
               : field_sheet_svg(fields->basis, fields->side, columns, print_size).markup;
  }
  const Drawing patterns = sources.value().sheet(columns);
  const int zoom = std::clamp(static_cast<int>(1.3 * print_size / patterns.size.maxCoeff()), 1, 4);
  return png ? patterns.png(zoom).bytes : patterns.svg().markup;
}

std::string Exhibit::html(const CleaningCommand& command) const {
  Page page(name);
  page.paragraph(fmt::to_string(fmt::join(facts(*this), " ")));
  if (record) add_playback(page, *record, whitening.get(), sources ? sources->scalp : std::nullopt);
  if (fields) add_fields(page, *model, *fields);
  if (record && sources) page.heading("Sources");
  if (sources) add_sources(page, *sources, command);
  if (has_rule()) {
    page.heading("Settings");
    page.paragraph(settings_in_words(describe(model->design)));
  }
  return page.html();
}

Exhibit open_exhibit(const std::string& path) {
  const Npz file = Npz::load(path);
  if (is_record(file)) return {.name = path, .record = read_record(file)};
  if (!file.has("state") && has_whitening(file)) {
    return {.name = path, .whitening = std::make_shared<Whitening>(get_whitening(file))};
  }
  Model model = load_model(path);
  const auto whitening = model.whitening;
  return {path, std::move(model), whitening};
}

}  // namespace qcortex::host
