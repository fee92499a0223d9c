#include "tools/cli/study/comparison.hpp"

#include "sim/report/terminal.hpp"
#include "sim/report/wording.hpp"
#include "tools/cli/study/measurement_json.hpp"
#include "tools/cli/study/vote.hpp"

#include <fmt/format.h>

#include <set>

#include <utility>

namespace stagesim::tools::study {
namespace {

constexpr std::size_t row_label_width = 16;
constexpr std::size_t variant_width = 16;
constexpr std::size_t variants_per_table = (sim::report::terminal_columns - row_label_width) / variant_width;

/// "-25%", or "x12" where a percentage would be long.
std::string change_text(double value, double baseline) {
    if (baseline == 0) {
        return value == 0 ? "" : "new";
    }
    const double ratio = value / baseline;
    if (ratio >= 10) {
        return "x" + sim::report::compact(std::llround(ratio));
    }
    return std::abs(ratio - 1) < 0.005 ? "0%" : fmt::format("{:+.0f}%", 100 * (ratio - 1));
}

std::optional<bool> has_same_output(const Measurement& a, const Measurement& b) {
    return a.output.empty() || b.output.empty() ? std::nullopt : std::optional(a.output == b.output);
}

bool counts(const Variant& variant) {
    return variant.measurement.status == Measurement::Status::clean && !variant.is_outvoted;
}

/// Null if no variant counts.
const Variant* fastest_of(const std::vector<Variant>& variants) {
    const Variant* fastest = nullptr;
    for (const Variant& variant : variants) {
        if (counts(variant) &&
            (fastest == nullptr || variant.measurement.seconds < fastest->measurement.seconds)) {
            fastest = &variant;
        }
    }
    return fastest;
}

bool is_tied_with(const Variant* fastest, const Variant& variant) {
    return fastest != nullptr && fastest != &variant && counts(variant) &&
           are_tied(variant.measurement, fastest->measurement);
}

/// Takes as much of a name as fits in a cell, if possible up to where its words part.
std::string take_cell(std::string_view& name) {
    std::size_t size = name.size();
    if (size >= variant_width) {
        const std::size_t separator = name.find_last_of("_-.,< ", variant_width - 2);
        size = separator == std::string_view::npos ? variant_width - 1 : separator + 1;
    }
    std::string cell(name.substr(0, size));
    name.remove_prefix(size);
    return cell;
}

class ComparisonTable {
public:
    ComparisonTable(const std::vector<Variant>& variants, bool uses_colour)
        : variants_(variants), baseline_(variants.front().measurement), out_(uses_colour) {}

    std::string render() {
        write_answer();
        // Each further table repeats the first variant.
        for (std::size_t first = 1; first < variants_.size(); first += variants_per_table - 1) {
            columns_ = {&variants_.front()};
            for (std::size_t index = first; index < variants_.size() && columns_.size() < variants_per_table;
                 ++index) {
                columns_.push_back(&variants_[index]);
            }
            out_.gap();
            write_table();
        }
        out_.gap();
        for (const Variant& variant : variants_) {
            if (!variant.measurement.reason.empty()) {
                out_.wrap(fmt::format("{}: {}", name(variant), variant.measurement.reason),
                          sim::report::Ink::red);
            }
        }
        write_reasons_for_acks();
        out_.wrap("Changes are against the first column. 'stagesim run' shows each line's stalls.",
                  sim::report::Ink::faint);
        return out_.text();
    }

private:
    bool varies(std::string Variant::* member) const {
        return std::ranges::any_of(
            variants_, [&](const Variant& other) { return other.*member != variants_.front().*member; });
    }

    std::string name(const Variant& variant) const {
        return fmt::format("{}{}{}", variant.kernel, varies(&Variant::file) ? " of " + variant.file : "",
                           varies(&Variant::device) ? " on " + variant.device : "");
    }

    void write_answer() {
        const Variant* const fastest = fastest_of(variants_);
        if (fastest == nullptr) {
            out_.wrap(std::ranges::any_of(variants_, &Variant::is_outvoted)
                          ? "None is called the fastest: none without errors has the output that most have. "
                            "If the outputs are meant to differ, add --any-output."
                          : "None of these runs without errors.",
                      sim::report::Ink::red);
            return;
        }
        std::string text =
            fmt::format("{}, {}", name(*fastest), sim::report::duration_text(fastest->measurement.seconds));
        if (fastest != &variants_.front() && baseline_.is_timed &&
            !is_tied_with(fastest, variants_.front())) {
            text += fmt::format(", {:.2f} times as fast as {}",
                                baseline_.seconds / fastest->measurement.seconds, name(variants_.front()));
        }
        out_.write("Fastest: ", sim::report::Ink::strong).wrap(text + ".");
        std::vector<std::string> tied;
        for (const Variant& variant : variants_) {
            if (is_tied_with(fastest, variant)) {
                tied.push_back(name(variant));
            }
        }
        if (!tied.empty()) {
            out_.write("Tied: ", sim::report::Ink::strong)
                .wrap(sim::report::listed(tied) + ", too close for the model to tell from the fastest.");
        }
        write_agreement();
    }

    void write_reasons_for_acks() {
        std::set<std::string_view> written{""};
        for (const Variant& variant : variants_) {
            if (written.insert(variant.measurement.ack_explanation).second) {
                out_.write("Acks: ", sim::report::Ink::strong).wrap(variant.measurement.ack_explanation);
            }
        }
    }

    void write_agreement() {
        const auto are_all = [&](auto test) {
            return std::ranges::all_of(
                variants_, [&](const Variant& other) { return test(other.measurement, baseline_) == true; });
        };
        if (are_all(has_same_output)) {
            out_.wrap("All outputs are equal.", sim::report::Ink::green);
        } else if (are_all(outputs_agree)) {
            out_.wrap("All outputs are equal but for rounding.", sim::report::Ink::green);
        } else {
            out_.wrap("The outputs are not all equal.", sim::report::Ink::yellow);
        }
        for (const Variant& variant : variants_) {
            if (variant.is_outvoted) {
                out_.wrap(
                    fmt::format("{} does not count: its output is not the most common one.", name(variant)),
                    sim::report::Ink::yellow);
            }
        }
    }

    template <class Cell>
    void row(std::string_view label, Cell cell, sim::report::Ink ink = sim::report::Ink::plain) {
        out_.write(sim::report::fitted(label, row_label_width), ink);
        for (const Variant* variant : columns_) {
            out_.write(" " + sim::report::fitted(cell(*variant), variant_width - 1), ink);
        }
        out_.end_line();
    }

    /// Names often differ only at their ends, so a long one runs on into further rows. Folders are left out.
    void name_rows(std::string_view label, std::string Variant::* member,
                   sim::report::Ink ink = sim::report::Ink::plain) {
        std::map<const Variant*, std::string_view> rests;
        for (const Variant* variant : columns_) {
            const std::string_view name = variant->*member;
            rests[variant] = name.substr(name.rfind('/') + 1);
        }
        while (std::ranges::any_of(rests, [](const auto& rest) { return !rest.second.empty(); })) {
            row(
                std::exchange(label, ""), [&](const Variant& variant) { return take_cell(rests[&variant]); },
                ink);
        }
    }

    template <class Cell>
    void timed_row(std::string_view label, Cell cell) {
        row(label, [&](const Variant& variant) {
            return variant.measurement.is_timed ? std::string(cell(variant.measurement)) : "-";
        });
    }

    std::string with_change(const Measurement& measurement, const std::string& text, double value,
                            double baseline) const {
        const bool has_change = &measurement != &baseline_ && baseline_.is_timed;
        return fmt::format("{:<8}{:>5}", text, has_change ? change_text(value, baseline) : "");
    }

    /// A row that would hold only zeros is left out.
    template <class Count>
    void count_row(std::string_view label, Count count) {
        const auto count_of = [&](const Measurement& measurement) {
            return std::invoke(count, measurement);
        };
        if (std::ranges::any_of(variants_,
                                [&](const Variant& variant) { return count_of(variant.measurement) > 0; })) {
            timed_row(label, [&](const Measurement& measurement) {
                return with_change(measurement, sim::report::compact(count_of(measurement)),
                                   count_of(measurement), count_of(baseline_));
            });
        }
    }

    static std::string verdict_cell(const Variant& variant) {
        const Measurement& measurement = variant.measurement;
        if (measurement.status == Measurement::Status::cannot_run) {
            return "cannot run";
        }
        if (measurement.errors > 0) {
            return sim::report::counted(measurement.errors, "error");
        }
        return measurement.warnings > 0 ? sim::report::counted(measurement.warnings, "warning") : "clean";
    }

    std::string output_cell(const Variant& variant) const {
        const std::optional<bool> is_same = has_same_output(variant.measurement, baseline_);
        if (!is_same || &variant == &variants_.front()) {
            return "-";
        }
        if (*is_same) {
            return "equal";
        }
        return outputs_agree(variant.measurement, baseline_) == true ? "nearly equal" : "differs";
    }

    void write_table() {
        if (varies(&Variant::file)) {
            name_rows("file", &Variant::file);
        }
        name_rows("kernel", &Variant::kernel, sim::report::Ink::strong);
        name_rows("device", &Variant::device);
        row("check", verdict_cell);
        row("output", [this](const Variant& variant) { return output_cell(variant); });
        timed_row("time", [this](const Measurement& measurement) {
            return with_change(measurement, sim::report::duration_text(measurement.seconds),
                               measurement.seconds, baseline_.seconds);
        });
        for (const auto& [label, end] :
             {std::pair("  likely from", &TimeRange::low), std::pair("  to", &TimeRange::high)}) {
            timed_row(label, [end = end](const Measurement& measurement) {
                return sim::report::duration_text(measurement.range.value_or(TimeRange{}).*end *
                                                  measurement.seconds);
            });
        }
        count_row("cycles", &Measurement::cycles);
        timed_row("main cause", std::mem_fn(&Measurement::main_cause));
        timed_row("occupancy",
                  [](const Measurement& measurement) { return sim::report::percent(measurement.occupancy); });
        count_row("instructions", &Measurement::instructions);
        count_row("acks", &Measurement::acks);
        count_row("local passes", &Measurement::local_passes);
        count_row("transactions", &Measurement::global_transactions);
        out_.write("stalls, in wavefront-cycles", sim::report::Ink::strong).end_line();
        for (const Stall reason : stall_reasons) {
            count_row(fmt::format("  {}", name_of(reason)),
                      [=](const Measurement& measurement) { return measurement.stalls[reason]; });
        }
    }

    const std::vector<Variant>& variants_;
    const Measurement& baseline_;
    std::vector<const Variant*> columns_;
    sim::report::Terminal out_;
};

} // namespace

void hold_vote(std::vector<Variant>& variants) {
    std::vector<const Measurement*> measurements(variants.size());
    std::ranges::transform(variants, measurements.begin(),
                           [](const Variant& variant) { return &variant.measurement; });
    const std::vector<std::optional<std::size_t>> classes = classify_outputs(measurements);
    const std::optional<std::size_t> winner = most_common(classes);
    for (std::size_t index = 0; index < variants.size(); ++index) {
        variants[index].is_outvoted = classes[index] && classes[index] != winner;
    }
}

std::string comparison_text(const std::vector<Variant>& variants, bool uses_colour) {
    return ComparisonTable(variants, uses_colour).render();
}

std::string comparison_json(const std::vector<Variant>& variants) {
    constexpr int comparison_schema_version = 1;
    sim::report::Json rows = sim::report::Json::array();
    for (const Variant& variant : variants) {
        const std::optional<bool> is_same =
            has_same_output(variant.measurement, variants.front().measurement);
        sim::report::Json row{{"file", variant.file}, {"kernel", variant.kernel}, {"device", variant.device}};
        row["same_output"] = is_same ? sim::report::Json(*is_same) : sim::report::Json();
        row["outvoted"] = variant.is_outvoted;
        row["tied_with_fastest"] = is_tied_with(fastest_of(variants), variant);
        row.update(sim::report::Json(variant.measurement));
        if (const std::optional<TimeRange>& range = variant.measurement.range) {
            row["low_seconds"] = range->low * variant.measurement.seconds;
            row["high_seconds"] = range->high * variant.measurement.seconds;
        }
        if (!variant.measurement.ack_explanation.empty()) {
            row["ack_explanation"] = variant.measurement.ack_explanation;
        }
        rows.push_back(std::move(row));
    }
    return sim::report::json_text({{"schema_version", comparison_schema_version}, {"variants", rows}});
}

} // namespace stagesim::tools::study
