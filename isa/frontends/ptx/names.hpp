#pragma once

#include "isa/frontends/ptx/syntax.hpp"
#include "isa/frontends/ptx/translate.hpp"
#include "isa/program/builder.hpp"

#include <map>

namespace stagesim::isa::ptx {

/// The registers and labels of a fragment, each visible inside the braces that declare it.
class Names {
public:
    /// Adds a block to the program for each label.
    Names(Builder& builder, const Fragment& fragment, const Bindings& bindings);

    /// Makes this pair of braces the scope for later declarations and look-ups.
    void enter(BraceId braces) { braces_ = braces; }
    Value declare(const std::string& name, Type type);
    /// Also finds what an earlier `asm` statement declared, as the assembler would.
    std::optional<Binding> find_register(const std::string& name) const;
    std::optional<BlockId> find_label(const std::string& name) const;

private:
    template <class Entry>
    using Table = std::map<std::pair<BraceId, std::string>, Entry>;

    template <class Entry>
    std::optional<Entry> find(const Table<Entry>& table, const std::string& name) const;

    Program& program_;
    const Fragment& fragment_;
    BraceId braces_ = 0;
    Table<Binding> registers_;
    Table<BlockId> labels_;
};

} // namespace stagesim::isa::ptx
