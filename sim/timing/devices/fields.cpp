#include "sim/timing/devices/fields.hpp"

#include "sim/timing/lowering/lower.hpp"

#include <stagesim/error.hpp>

#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace stagesim::sim::devices {
namespace {

std::vector<std::string> split_choices(const std::string& choices) {
    std::vector<std::string> words;
    boost::split(words, choices, [](char letter) { return letter == '|'; });
    return words;
}

void add_cost_fields(Device& device, std::vector<DeviceField>& fields) {
    constexpr double most_cycles = 1e5;
    for (std::size_t kind = 0; kind < device.costs.size(); ++kind) {
        Cost& cost = device.costs[kind];
        const std::string key = fmt::format("cost.{}.", cost_class_names[kind]);
        fields.push_back({.key = key + "pipe",
                          .target = &cost.pipe,
                          .meaning = "The unit that it occupies",
                          .choices = {pipe_names.begin(), pipe_names.end()}});
        fields.push_back({key + "instructions", &cost.instructions, "Machine instructions", 1, most_cycles});
        fields.push_back({key + "busy", &cost.busy, "Cycles for which it holds the unit", 0, most_cycles});
        fields.push_back({key + "latency", &cost.latency, "From its start to its use", 1, most_cycles});
    }
}

struct Spelling {
    std::string operator()(const std::string* word) const { return fmt::format("\"{}\"", *word); }
    std::string operator()(const auto* value) const { return fmt::format("{}", *value); }
};

void require_that(bool holds, std::string_view key, std::string_view rule) {
    if (!holds) {
        throw Error(fmt::format("{} must be {}", key, rule));
    }
}

} // namespace

std::vector<DeviceField> fields_of(Device& device) {
    // clang-format off
    std::vector<DeviceField> fields{
#define COUNT(section, name, value, least, most, meaning) {#section "." #name, &device.section##_##name, meaning, least, most},
#define POWER(section, name, value, least, most, meaning) {#section "." #name, &device.section##_##name, meaning, least, most, true},
#define COUNTS(section, name, least, most, meaning) {#section "." #name, &device.section##_##name, meaning, least, most},
#define REAL COUNT
#define FLAG(section, name, value, meaning) {#section "." #name, &device.section##_##name, meaning},
#define CHOICE(section, name, choices, meaning) {#section "." #name, &device.section##_##name, meaning, 0, 0, false, split_choices(choices)},
#define OPTION(name, least, most, meaning) {"lowering." #name, &device.lowering.name, meaning, least, most},
#include "sim/timing/devices/fields.def"
    };
    // clang-format on
    const std::vector<std::string_view> passes = lowering::lowering_passes();
    std::ranges::find(fields, "lowering.passes", &DeviceField::key)->choices = {passes.begin(), passes.end()};
    add_cost_fields(device, fields);
    return fields;
}

void check_consistency(Device& device) {
    for (const DeviceField& field : fields_of(device)) {
        const auto* const count = std::get_if<unsigned*>(&field.target);
        const auto* const real = std::get_if<double*>(&field.target);
        if ((count != nullptr && **count < field.least) || (real != nullptr && **real < field.least)) {
            throw Error(fmt::format("{} is missing ({}); set it, or start from a device with `extends`",
                                    field.key, field.meaning));
        }
    }
    constexpr unsigned most_sectors = 32;
    const unsigned line = device.global_line_bytes;
    require_that(line >= device.global_transaction_bytes &&
                     line <= most_sectors * device.global_transaction_bytes,
                 "global.line_bytes", "1 to 32 times global.transaction_bytes");
    require_that(device.dram_burst_bytes <= line, "dram.burst_bytes", "at most global.line_bytes");
    require_that(device.dram_channel_bytes >= line, "dram.channel_bytes", "at least global.line_bytes");
    require_that(device.local_group_bytes + device.local_reserved_bytes <= device.local_bytes,
                 "local.group_bytes", "at most local.bytes less local.reserved_bytes");
    require_that(device.residency_group_items <= device.residency_wavefronts * device.chip_wavefront_width,
                 "residency.group_items", "at most residency.wavefronts times chip.wavefront_width");
    require_that(device.l2_latency_spread < device.l2_latency, "l2.latency_spread", "less than l2.latency");
    require_that(device.l2_latency_spread + device.dram_latency_scatter < device.dram_latency, "dram.latency",
                 "more than l2.latency_spread plus dram.latency_scatter");
}

std::vector<DeviceParameter> device_parameters(const Device& device) {
    Device copy = device;
    std::vector<DeviceParameter> parameters;
    for (const DeviceField& field : fields_of(copy)) {
        const auto spell = [](const auto* value) {
            return Spelling{}(value);
        };
        DeviceParameter parameter{field.key, std::visit(spell, field.target), field.meaning};
        if (const auto known = device.provenance.find(field.key); known != device.provenance.end()) {
            parameter.provenance = known->second;
        }
        parameters.push_back(std::move(parameter));
    }
    return parameters;
}

} // namespace stagesim::sim::devices
