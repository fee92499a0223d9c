#include "isa/frontends/ptx/names.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

namespace stagesim::isa::ptx {
namespace {

/// The prefix keeps a PTX register's name apart from every variable of the source.
std::string name_in_program(const std::string& name) {
    return "ptx." + name;
}

} // namespace

Names::Names(Builder& builder, const Fragment& fragment, const Bindings& bindings)
    : program_(builder.program()), fragment_(fragment) {
    for (const auto& [name, binding] : bindings) {
        registers_[{0, name}] = binding;
    }
    for (const Statement& statement : fragment.statements) {
        const auto* label = std::get_if<Label>(&statement.content);
        if (label && !labels_.emplace(std::pair(statement.braces, label->name), builder.add_block()).second) {
            throw Error(fmt::format("inline PTX: the label '{}' is defined twice", label->name));
        }
    }
}

Value Names::declare(const std::string& name, Type type) {
    const Value value = program_.add_register(type, name_in_program(name));
    registers_[{braces_, name}] = {value};
    return value;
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

std::optional<Binding> Names::find_register(const std::string& name) const {
    if (const auto binding = find(registers_, name)) {
        return binding;
    }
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

} // namespace stagesim::isa::ptx
