#include "tools/lab/course/table.hpp"

#include "sim/inputs/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace stagesim::tools::course {
namespace {

[[noreturn]] void refuse_at(const toml::source_region& place, std::string_view complaint) {
    throw Error(fmt::format("{}:{}: {}", place.path ? *place.path : "", place.begin.line, complaint));
}

} // namespace

toml::table read_versioned_toml(const std::filesystem::path& path, int version) {
    toml::table table;
    try {
        table = toml::parse(sim::inputs::read_text(path), path.string());
    } catch (const toml::parse_error& error) {
        refuse_at(error.source(), fmt::format("not valid TOML: {}", error.description()));
    }
    if (table["format"].value_exact<std::int64_t>() != version) {
        throw Error(fmt::format("{}: this version of stagesim reads such a file only if it has `format = {}`",
                                path.string(), version));
    }
    return table;
}

TableReader::TableReader(const toml::node& node) : table_(node.as_table()) {
    if (table_ == nullptr) {
        refuse_at(node.source(), "a table is needed here, as in { key = value }");
    }
}

std::vector<std::string> TableReader::keys() const {
    std::vector<std::string> names;
    for (const auto& entry : *table_) {
        names.emplace_back(entry.first.str());
    }
    return names;
}

std::string TableReader::text(std::string_view key) {
    const std::optional<std::string> value = take(key).value_exact<std::string>();
    if (!value || value->empty()) {
        refuse(key, "must be some text in quotes");
    }
    return *value;
}

std::string TableReader::formula(std::string_view key) {
    return formula_of(key, take(key));
}

double TableReader::number(std::string_view key) {
    const std::optional<double> value = take(key).value<double>();
    if (!value || !std::isfinite(*value)) {
        refuse(key, "must be a number");
    }
    return *value;
}

double TableReader::amount(std::string_view key) {
    constexpr double most = 1e15;
    const double value = has(key) ? number(key) : 0;
    if (value < 0 || value > most) {
        refuse(key, fmt::format("must lie between 0 and {:g}", most));
    }
    return value;
}

bool TableReader::flag(std::string_view key) {
    const std::optional<bool> value = has(key) ? take(key).value_exact<bool>() : false;
    if (!value) {
        refuse(key, "must be true or false");
    }
    return *value;
}

std::vector<std::string> TableReader::formulas(std::string_view key) {
    std::vector<std::string> texts;
    for (const toml::node& item : list(key)) {
        texts.push_back(formula_of(key, item));
    }
    return texts;
}

std::map<std::string, std::string> TableReader::named_formulas(std::string_view key) {
    std::map<std::string, std::string> texts;
    if (has(key)) {
        TableReader entries = table(key);
        for (const std::string& name : entries.keys()) {
            texts[name] = entries.formula(name);
        }
    }
    return texts;
}

std::vector<double> TableReader::numbers(std::string_view key) {
    std::vector<double> values;
    for (const toml::node& item : list(key)) {
        values.push_back(item.value_or(std::nan("")));
    }
    if (values.empty() || !std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
        refuse(key, "must list numbers, as in [64, 128, 256]");
    }
    return values;
}

std::size_t TableReader::choice(std::string_view key, const std::vector<std::string_view>& choices) {
    const auto chosen = std::ranges::find(choices, text(key));
    if (chosen == choices.end()) {
        refuse(key, fmt::format("must be one of {}", fmt::join(choices, ", ")));
    }
    return chosen - choices.begin();
}

std::vector<TableReader> TableReader::tables(std::string_view key) {
    std::vector<TableReader> readers;
    for (const toml::node& item : list(key)) {
        readers.emplace_back(item);
    }
    return readers;
}

void TableReader::finish() const {
    for (const std::string& key : keys()) {
        if (!taken_.contains(key)) {
            refuse(key, "is not a key that belongs here: check its spelling");
        }
    }
}

void TableReader::refuse(std::string_view key, std::string_view complaint) const {
    refuse_at(has(key) ? table_->get(key)->source() : table_->source(),
              fmt::format("'{}' {}", key, complaint));
}

const toml::node& TableReader::take(std::string_view key) {
    if (!has(key)) {
        refuse(key, "is missing");
    }
    taken_.emplace(key);
    return *table_->get(key);
}

const toml::array& TableReader::list(std::string_view key) {
    static const toml::array none;
    const toml::array* const items = has(key) ? take(key).as_array() : &none;
    if (items == nullptr) {
        refuse(key, "must be a list");
    }
    return *items;
}

std::string TableReader::formula_of(std::string_view key, const toml::node& node) const {
    if (node.is_number()) {
        return fmt::format("{}", node.value_or(0.0));
    }
    if (node.value_or(std::string()).empty()) {
        refuse(key, "takes numbers, or text in quotes");
    }
    return node.value_or(std::string());
}

} // namespace stagesim::tools::course
