#include "isa/program/setting_names.hpp"
#include "sim/timing/devices/device.hpp"
#include "sim/timing/devices/fields.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <bit>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <utility>

namespace stagesim::sim::devices {
namespace {

namespace fs = std::filesystem;

constexpr std::pair<std::string_view, std::string_view> builtin_files[] = {
#include "device_files.inc"
};

constexpr unsigned deepest_extension = 16;
constexpr std::uintmax_t largest_device_file = 1 << 20;

struct DeviceText {
    std::string text;
    std::string path;
    bool is_file = false;
};

DeviceText find_device(const std::string& name, const fs::path& folder) {
    for (const auto& [path, text] : builtin_files) {
        if (fs::path(path).stem() == name) {
            return {std::string(text), name};
        }
    }
    const fs::path path = folder / name;
    std::error_code error;
    if (!fs::is_regular_file(path, error)) {
        throw Error(fmt::format("unknown device '{}': name one of {}, or the path of a TOML file", name,
                                fmt::join(builtin_device_names(), ", ")));
    }
    if (fs::file_size(path, error) > largest_device_file) {
        throw Error(fmt::format("{} is larger than 1 MB, so it is not a device file", path.string()));
    }
    const std::ifstream file(path, std::ios::binary);
    if (!file) {
        throw Error(fmt::format("cannot read the device file {}: check its permissions", path.string()));
    }
    std::ostringstream text;
    text << file.rdbuf();
    return {text.str(), path.string(), true};
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t column = 1; column < row.size(); ++column) {
            const std::size_t replaced = diagonal + (letter == to[column - 1] ? 0 : 1);
            diagonal = std::exchange(row[column], std::min({replaced, row[column] + 1, row[column - 1] + 1}));
        }
    }
    return row.back();
}

/// Stores a TOML value in a field, or throws an Error that says what the field takes.
struct Assignment {
    const DeviceField& field;
    const toml::node& node;

    [[noreturn]] void refuse(std::string_view wanted) const {
        std::ostringstream given;
        node.visit([&](const auto& value) { given << value; });
        throw Error(fmt::format("{} must be {}, not {}", field.key, wanted, given.str()));
    }
    bool in_range(double value) const { return value >= field.least && value <= field.most; }
    std::string word(const toml::node& item) const {
        const auto value = item.value_exact<std::string>();
        if (!value || std::ranges::find(field.choices, *value) == field.choices.end()) {
            refuse(fmt::format("from {}", field.choices));
        }
        return *value;
    }

    void operator()(unsigned* target) const {
        const auto value = node.value_exact<std::int64_t>();
        if (!value || !in_range(static_cast<double>(*value)) ||
            (field.is_power_of_two && !std::has_single_bit(static_cast<std::uint64_t>(*value)))) {
            refuse(fmt::format("{} from {} to {}",
                               field.is_power_of_two ? "a power of two" : "a whole number", field.least,
                               field.most));
        }
        *target = static_cast<unsigned>(*value);
    }
    void operator()(double* target) const {
        const auto value = node.value<double>();
        if (!value || !in_range(*value)) {
            refuse(fmt::format("a number from {} to {}", field.least, field.most));
        }
        *target = *value;
    }
    void operator()(bool* target) const {
        if (!node.is_boolean()) {
            refuse("true or false");
        }
        *target = node.as_boolean()->get();
    }
    void operator()(std::string* target) const { *target = word(node); }
    void operator()(std::vector<unsigned>* target) const {
        if (!node.is_array()) {
            refuse("a list of whole numbers in brackets");
        }
        target->clear();
        for (const toml::node& item : *node.as_array()) {
            Assignment{field, item}(&target->emplace_back());
        }
    }
    void operator()(std::vector<std::string>* target) const {
        if (!node.is_array()) {
            refuse("a list of words in brackets");
        }
        target->clear();
        for (const toml::node& item : *node.as_array()) {
            target->push_back(word(item));
        }
    }
};

/// Makes the passes that expand copies agree with the hardware, so that one field gives or takes an engine.
void fit_copy_passes(Device& device) {
    std::vector<std::string>& passes = device.lowering.passes;
    const auto expands_group_copies = [](const std::string& pass) {
        return pass.starts_with("group_copies_to_");
    };
    if (device.copy_engine) {
        std::erase_if(passes, expands_group_copies);
    } else if (std::ranges::none_of(passes, expands_group_copies)) {
        passes.insert(passes.begin(), "group_copies_to_loops");
    }
    const std::string expand_item_copies = "item_copies_to_loads";
    if (device.features_item_copies) {
        std::erase(passes, expand_item_copies);
    } else if (std::ranges::count(passes, expand_item_copies) == 0) {
        std::ranges::replace_if(passes, expands_group_copies, "group_copies_to_loops");
        passes.insert(passes.begin(), expand_item_copies);
    }
}

/// Copies the cost of the class `whole` to its special case `part`, unless a device file prices `part`
/// itself.
void inherit_price(Device& device, CostClass part, CostClass whole) {
    const std::string prefix = fmt::format("cost.{}.", cost_class_names[static_cast<unsigned>(part)]);
    if (std::ranges::none_of(device.provenance,
                             [&](const auto& field) { return field.first.starts_with(prefix); })) {
        device.costs[static_cast<unsigned>(part)] = device.cost(whole);
    }
}

/// The compiler knows some of the hardware too.
void tell_lowering(Device& device) {
    lowering::LoweringOptions& options = device.lowering;
    options.local_is_global = device.local_in_global_memory;
    options.schedulers = device.issue_schedulers;
    options.wavefront_width = device.chip_wavefront_width;
    options.scheduler_registers =
        device.residency_registers / device.issue_schedulers / device.chip_wavefront_width;
    options.item_registers = device.residency_item_registers;
    options.register_granule = device.residency_register_granule;
}

class DeviceReader {
public:
    void read_file(const DeviceText& file, unsigned depth) {
        if (file.is_file) {
            device_.files.push_back(file.path);
        }
        toml::table table;
        try {
            table = toml::parse(file.text, file.path);
        } catch (const toml::parse_error& error) {
            throw Error(fmt::format("{}:{}: not valid TOML: {}", file.path, error.source().begin.line,
                                    error.description()));
        }
        if (table["format"].value_exact<std::int64_t>() != device_format_version) {
            throw Error(fmt::format("{}: this version reads device files that begin with `format = {}`",
                                    file.path, device_format_version));
        }
        table.erase("format");
        if (const auto base = take_text(table, "extends")) {
            if (depth == deepest_extension) {
                throw Error(fmt::format("{}: `extends` goes round in a circle; end it at a built-in device",
                                        file.path));
            }
            read_file(find_device(*base, fs::path(file.path).parent_path()), depth + 1);
            mark_as_inherited();
            forget_validation();
        }
        read_description(table, file.path);
        read_table(table, "", {"no source given in " + file.path});
    }

    void read_override(const std::string& setting) {
        const std::size_t equals = setting.find('=');
        if (equals == std::string::npos) {
            throw Error(fmt::format("{0} {1}: write KEY=VALUE, as in {0} local.banks=16",
                                    isa::name_of(isa::Setting::device_changes), setting));
        }
        const std::string value = setting.substr(equals + 1);
        toml::table parsed;
        try {
            parsed = toml::parse("value = " + value);
        } catch (const toml::parse_error&) {
            // A word needs no quotes on the command line.
            parsed.insert("value", value);
        }
        const std::string origin(isa::name_of(isa::Setting::device_changes));
        assign(setting.substr(0, equals), *parsed.get("value"), {origin}, origin);
        forget_validation();
    }

    Device finish(const std::string& path) {
        try {
            check_consistency(device_);
        } catch (const Error& error) {
            throw Error(fmt::format("{}: {}", path, error.what()));
        }
        fit_copy_passes(device_);
        for (const auto& [part, whole] : special_cases) {
            inherit_price(device_, part, whole);
        }
        tell_lowering(device_);
        return device_;
    }

private:
    static std::string place_of(const toml::node& node) {
        return fmt::format("{}:{}", *node.source().path, node.source().begin.line);
    }

    static std::optional<std::string> take_text(toml::table& table, std::string_view key) {
        const toml::node* const node = table.get(key);
        if (node == nullptr) {
            return std::nullopt;
        }
        auto text = node->value_exact<std::string>();
        if (!text) {
            throw Error(fmt::format("{}: {} must be text in quotes", place_of(*node), key));
        }
        table.erase(key);
        return text;
    }

    /// What was measured or published for one card is only an estimate for the device that extends it.
    void mark_as_inherited() {
        constexpr std::string_view mark = "Taken from ";
        for (auto& [key, provenance] : device_.provenance) {
            if (!provenance.text.starts_with(mark)) {
                provenance = {fmt::format("{}{} (its {}: {})", mark, device_.name,
                                          provenance.is_estimate ? "estimate" : "source", provenance.text)};
            }
        }
    }

    /// A device's validation no longer holds once the device is changed.
    void forget_validation() {
        device_.validation = Validation::estimated;
        device_.validation_note =
            fmt::format("Changed from {}, and not validated in this form.", device_.name);
    }

    void read_description(toml::table& table, const std::string& path) {
        device_.name = take_text(table, "name").value_or(fs::path(path).stem().string());
        device_.description = take_text(table, "description").value_or(device_.description);
        if (const auto level = take_text(table, "validation")) {
            constexpr std::array levels{Validation::estimated, Validation::fitted, Validation::measured};
            const auto* const known =
                std::ranges::find_if(levels, [&](Validation each) { return name_of(each) == *level; });
            if (known == levels.end()) {
                throw Error(fmt::format("{}: validation must be estimated, fitted or measured, not '{}'",
                                        path, *level));
            }
            device_.validation = *known;
            device_.validation_note.clear();
        }
        device_.validation_note = take_text(table, "validation_note").value_or(device_.validation_note);
    }

    /// A table's `source` or `estimate` covers everything inside it.
    void read_table(toml::table& table, const std::string& key, Provenance provenance) {
        if (const auto source = take_text(table, "source")) {
            provenance = {*source, false};
        }
        if (const auto estimate = take_text(table, "estimate")) {
            provenance = {*estimate, true};
        }
        if (table.empty() && table.is_inline()) {
            throw Error(fmt::format("{}: {} has no `value`", place_of(table), key));
        }
        for (auto&& [name, node] : table) {
            const std::string inner =
                key.empty() ? std::string(name.str()) : key + "." + std::string(name.str());
            if (node.is_table()) {
                read_table(*node.as_table(), inner, provenance);
            } else {
                assign(name == "value" && !key.empty() ? key : inner, node, provenance, place_of(node));
            }
        }
    }

    void assign(const std::string& key, const toml::node& node, const Provenance& provenance,
                const std::string& place) {
        const auto field = std::ranges::find(fields_, key, &DeviceField::key);
        if (field == fields_.end()) {
            const auto distance = [&](const DeviceField& each) {
                return edit_distance(key, each.key);
            };
            throw Error(fmt::format("{}: unknown field '{}'; the nearest is '{}', and `stagesim devices {}` "
                                    "lists them all",
                                    place, key, std::ranges::min_element(fields_, {}, distance)->key,
                                    default_device));
        }
        try {
            std::visit(Assignment{*field, node}, field->target);
        } catch (const Error& error) {
            throw Error(fmt::format("{}: {}", place, error.what()));
        }
        device_.provenance[key] = provenance;
    }

    Device device_;
    std::vector<DeviceField> fields_ = fields_of(device_);
};

Device read_device(const DeviceText& file, const std::vector<std::string>& overrides) {
    DeviceReader reader;
    reader.read_file(file, 0);
    for (const std::string& setting : overrides) {
        reader.read_override(setting);
    }
    return reader.finish(file.path);
}

} // namespace

std::vector<std::string> builtin_device_names() {
    std::vector<std::string> names;
    for (const auto& [path, text] : builtin_files) {
        names.push_back(fs::path(path).stem().string());
    }
    return names;
}

Device load_device(const std::string& name_or_path, const std::vector<std::string>& overrides) {
    return read_device(find_device(name_or_path, {}), overrides);
}

Device parse_device(std::string_view text, const std::string& path,
                    const std::vector<std::string>& overrides) {
    return read_device({std::string(text), path}, overrides);
}

} // namespace stagesim::sim::devices
