#pragma once

#include "isa/frontends/ptx/surroundings.hpp"

#include <map>

namespace stagesim::isa::ptx {

/// The registers, variables and labels of a fragment, each visible inside the braces that declare it.
class Names {
public:
    /// Adds a block to the program for each label.
    Names(Builder& builder, const Fragment& fragment, const Bindings& bindings, Surroundings& surroundings);

    /// Makes this pair of braces the scope for later declarations and look-ups.
    void enter(BraceId braces) { braces_ = braces; }
    Value declare(const std::string& name, Type type);
    void declare_numbered(const std::string& stem, std::uint64_t count, Type type);
    void declare(const Variable& variable);

    /// A register, or the address of a variable.
    std::optional<Binding> find(const std::string& name);
    /// A register that the program has under this name, whichever fragment declared it.
    std::optional<Binding> find_in_program(const std::string& name) const;
    std::optional<BlockId> find_label(const std::string& name) const;
    /// Null unless the name is that of a table of labels.
    const BranchTargets* find_table(const std::string& name) const;

private:
    template <class Entry>
    using Table = std::map<std::pair<BraceId, std::string>, Entry>;

    /// Compilers declare thousands of registers at once, so each is made when it is first used.
    struct Numbered {
        std::uint64_t count = 0;
        Type type = Type::i32;
    };

    template <class Entry>
    std::optional<Entry> find(const Table<Entry>& table, const std::string& name) const;
    std::optional<Binding> find_within(BraceId braces, const std::string& name);

    Program& program_;
    const Fragment& fragment_;
    Surroundings& surroundings_;
    BraceId braces_ = 0;
    Table<Binding> bindings_;
    Table<Numbered> numbered_;
    Table<BlockId> labels_;
    Table<const BranchTargets*> tables_;
};

} // namespace stagesim::isa::ptx
