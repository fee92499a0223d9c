#include "isa/frontends/ptx/names.hpp"

#include <stagesim/error.hpp>

#include <charconv>
#include <fmt/format.h>

namespace stagesim::isa::ptx {
namespace {

/// The prefix keeps a PTX register's name apart from every variable of the source.
std::string name_in_program(const std::string& name) {
    return "ptx." + name;
}

} // namespace

Names::Names(Builder& builder, const Fragment& fragment, const Bindings& bindings, Surroundings& surroundings)
    : program_(builder.program()), fragment_(fragment), surroundings_(surroundings) {
    for (const auto& [name, binding] : bindings) {
        bindings_[{0, name}] = binding;
    }
    for (const Statement& statement : fragment.statements) {
        if (const auto* table = std::get_if<BranchTargets>(&statement.content)) {
            tables_[{statement.braces, table->name}] = table;
        }
        const auto* label = std::get_if<Label>(&statement.content);
        if (label && !labels_.emplace(std::pair(statement.braces, label->name), builder.add_block()).second) {
            throw Error(fmt::format("the label '{}' is defined twice", label->name));
        }
    }
}

Value Names::declare(const std::string& name, Type type) {
    const Value value = program_.add_register(type, name_in_program(name));
    bindings_[{braces_, name}] = {value};
    return value;
}

void Names::declare_numbered(const std::string& stem, std::uint64_t count, Type type) {
    constexpr std::uint64_t most_shared_registers = 1024;
    if (!surroundings_.shares_registers()) {
        numbered_[{braces_, stem}] = {count, type};
        return;
    }
    if (count > most_shared_registers) {
        throw Error(
            fmt::format("'{}<{}>' declares more than {} registers", stem, count, most_shared_registers));
    }
    for (std::uint64_t number = 0; number < count; ++number) {
        declare(stem + std::to_string(number), type);
    }
}

void Names::declare(const Variable& variable) {
    bindings_[{braces_, variable.name}] = {surroundings_.declare(variable), false};
}

template <class Entry>
std::optional<Entry> Names::find(const Table<Entry>& table, const std::string& name) const {
    for (BraceId braces = braces_;; braces = fragment_.enclosing[braces]) {
        if (const auto entry = table.find({braces, name}); entry != table.end()) {
            return entry->second;
        }
        if (braces == 0) {
            return std::nullopt;
        }
    }
}

std::optional<Binding> Names::find_within(BraceId braces, const std::string& name) {
    if (const auto known = bindings_.find({braces, name}); known != bindings_.end()) {
        return known->second;
    }
    const std::size_t digits = name.find_last_not_of("0123456789") + 1;
    const auto range = numbered_.find({braces, name.substr(0, digits)});
    std::uint64_t number = 0;
    if (range == numbered_.end() ||
        std::from_chars(name.data() + digits, name.data() + name.size(), number).ec != std::errc{} ||
        number >= range->second.count) {
        return std::nullopt;
    }
    return bindings_[{braces, name}] = {program_.add_register(range->second.type, name_in_program(name))};
}

std::optional<Binding> Names::find(const std::string& name) {
    for (BraceId braces = braces_;; braces = fragment_.enclosing[braces]) {
        if (const std::optional<Binding> binding = find_within(braces, name)) {
            return binding;
        }
        if (braces == 0) {
            break;
        }
    }
    if (const std::optional<Value> address = surroundings_.find_variable(name)) {
        return Binding{*address, false};
    }
    return surroundings_.shares_registers() ? find_in_program(name) : std::nullopt;
}

std::optional<Binding> Names::find_in_program(const std::string& name) const {
    const std::string wanted = name_in_program(name);
    for (std::size_t id = program_.registers.size(); id-- > 0;) {
        if (program_.registers[id].name == wanted) {
            return Binding{{Value::Kind::in_register, program_.registers[id].type, id}};
        }
    }
    return std::nullopt;
}

std::optional<BlockId> Names::find_label(const std::string& name) const {
    return find(labels_, name);
}

const BranchTargets* Names::find_table(const std::string& name) const {
    return find(tables_, name).value_or(nullptr);
}

} // namespace stagesim::isa::ptx
