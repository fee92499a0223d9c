#pragma once

#include "sim/launch/invocation.hpp"
#include "sim/timing/devices/cost.hpp"
#include "sim/timing/lowering/options.hpp"

#include <stagesim/profile.hpp>

#include <map>

namespace stagesim::sim::devices {

inline constexpr int device_format_version = 1;
inline constexpr std::string_view default_device = "h100";

/// Where a field's value comes from.
struct Provenance {
    std::string text;
    bool is_estimate = true;

    bool operator==(const Provenance&) const = default;
};

/// A device file, checked. fields.def says what each field means.
struct Device {
    std::string name;
    std::string description;
    Validation validation = Validation::estimated;
    std::string validation_note;

#define COUNT(section, name, value, ...) unsigned section##_##name = value;
#define COUNTS(section, name, ...) std::vector<unsigned> section##_##name;
#define POWER(section, name, value, ...) unsigned section##_##name = value;
#define REAL(section, name, value, ...) double section##_##name = value;
#define FLAG(section, name, value, ...) bool section##_##name = value;
#define CHOICE(section, name, choices, ...) std::string section##_##name{first_choice(choices)};
#define OPTION(...)
#include "sim/timing/devices/fields.def"

    lowering::LoweringOptions lowering;
    std::array<Cost, cost_class_names.size()> costs;
    /// The source of each field's value, keyed by "section.name". A field that is not here has its default.
    std::map<std::string, Provenance> provenance;
    /// The files that it was read from; none for a built-in device.
    std::vector<std::string> files;

    const Cost& cost(CostClass kind) const { return costs[static_cast<unsigned>(kind)]; }

private:
    static constexpr std::string_view first_choice(std::string_view choices) {
        return choices.substr(0, choices.find('|'));
    }
};

/// The names of the built-in devices, oldest device first.
std::vector<std::string> builtin_device_names();

/// Loads a built-in device or a TOML file, then applies overrides of the form KEY=VALUE.
/// Throws an Error that names the file and the field.
Device load_device(const std::string& name_or_path, const std::vector<std::string>& overrides = {});

/// The same for a file's text; `path` names it in errors, and a relative `extends` starts from it.
Device parse_device(std::string_view text, const std::string& path,
                    const std::vector<std::string>& overrides = {});

/// One field, for printing.
struct DeviceParameter {
    std::string key;
    /// The value as TOML spells it.
    std::string value;
    std::string meaning;
    /// Absent where the field has its default.
    std::optional<Provenance> provenance;
};

/// Every field, in the order of the table.
std::vector<DeviceParameter> device_parameters(const Device& device);

/// The local memory that one work-group of this launch needs.
std::uint64_t local_bytes_needed(const isa::Program& program, const launch::Invocation& invocation);

/// What CUDA is compiled for on this device, times ten.
unsigned cuda_target(const Device& device);

/// "7.5" for 75.
std::string capability_text(unsigned compute_capability);

/// Why the device cannot run this launch of the program as written, with the remedy; nothing if it can.
std::optional<std::string> why_unsupported(const Device& device, const isa::Program& program,
                                           const launch::Invocation& invocation);

/// What the device's own compiler would object to, although the launch can be simulated.
std::vector<Finding> device_warnings(const Device& device, const isa::Program& program, const Launch& launch);

} // namespace stagesim::sim::devices
