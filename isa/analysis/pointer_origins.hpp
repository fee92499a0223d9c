#pragma once

#include "isa/program/program.hpp"

namespace stagesim::isa::analysis {

/// Where each pointer of a program can lead, as far as all its assignments agree.
class PointerOrigins {
public:
    explicit PointerOrigins(const Program& program);

    /// Nothing if it can lead into several arrays.
    std::optional<ArrayId> array(const Value& pointer) const { return origin(pointer).array; }
    /// `generic` where only a run can tell.
    Space space(const Value& pointer) const { return origin(pointer).space; }

private:
    struct Origin {
        /// False for a plain number, and for a null or unwritten pointer, which suits any array.
        bool is_address = false;
        std::optional<ArrayId> array;
        Space space = Space::generic;

        bool operator==(const Origin&) const = default;
    };

    static constexpr Origin anywhere() { return {true}; }
    static Origin joined(const Origin& first, const Origin& second);
    Origin origin(const Value& value) const;
    Origin origin_of_result(const Instruction& instruction) const;
    void propagate(const std::vector<const Instruction*>& writers);

    const Program& program_;
    std::vector<Origin> origins_;
    /// Set once the addresses among the integers are known. A pointer made of any other can lead anywhere.
    bool knows_integers_ = false;
};

} // namespace stagesim::isa::analysis
