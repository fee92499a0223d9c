#pragma once

#include "isa/program/program.hpp"

namespace stagesim::isa::analysis {

/// Works out which array and address space each pointer points into, where all its assignments agree.
class PointerOrigins {
public:
    explicit PointerOrigins(const Program& program);

    /// The pointer's array; nothing if it may point into several.
    std::optional<ArrayId> array(const Value& pointer) const { return origin(pointer).array; }
    /// The pointer's address space; `generic` if that is known only at run time.
    Space space(const Value& pointer) const { return origin(pointer).space; }

private:
    struct Origin {
        /// False for a plain number, and for a null or uninitialised pointer, which merges with any origin.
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
    /// Set once it is known which integers hold addresses. A pointer cast from another integer may point
    /// anywhere.
    bool knows_integers_ = false;
};

} // namespace stagesim::isa::analysis
