#pragma once

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <toml++/toml.h>

#include <filesystem>
#include <map>
#include <set>

namespace stagesim::tools::course {

/// Throws an Error unless the file is TOML and has `format = version`.
toml::table read_versioned_toml(const std::filesystem::path& path, int version);

/// Reads the keys of a TOML table. Whatever is missing, mistyped or unknown is an Error with its line.
class TableReader {
public:
    explicit TableReader(const toml::node& node);

    bool has(std::string_view key) const { return table_->contains(key); }
    bool is_text(std::string_view key) const { return (*table_)[key].is_string(); }
    bool is_list(std::string_view key) const { return (*table_)[key].is_array(); }
    std::vector<std::string> keys() const;

    std::string text(std::string_view key);
    /// A string, or a number as one.
    std::string formula(std::string_view key);
    double number(std::string_view key);
    /// These four take a missing key for zero, for false, or for having no entries.
    double amount(std::string_view key);
    bool flag(std::string_view key);
    std::vector<std::string> formulas(std::string_view key);
    std::map<std::string, std::string> named_formulas(std::string_view key);
    /// At least one.
    std::vector<double> numbers(std::string_view key);
    /// The position of the key's text among the choices.
    std::size_t choice(std::string_view key, const std::vector<std::string_view>& choices);
    TableReader table(std::string_view key) { return TableReader(take(key)); }
    std::vector<TableReader> tables(std::string_view key);

    /// Refuses any key that was not read.
    void finish() const;
    [[noreturn]] void refuse(std::string_view key, std::string_view complaint) const;

private:
    const toml::node& take(std::string_view key);
    const toml::array& list(std::string_view key);
    std::string formula_of(std::string_view key, const toml::node& node) const;

    const toml::table* table_;
    std::set<std::string, std::less<>> taken_;
};

} // namespace stagesim::tools::course
