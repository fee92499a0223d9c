#pragma once

#include "isa/frontends/ptx/syntax.hpp"
#include "isa/frontends/ptx/translate.hpp"

namespace stagesim::isa::ptx {

/// What lies around a piece of PTX: the rest of a `.ptx` file, or for an `asm` statement nothing.
class Surroundings {
public:
    virtual ~Surroundings() = default;

    /// Called before each statement. It may set the builder's location.
    virtual void reach(const Statement& statement) = 0;
    /// The address of a variable of the file.
    virtual std::optional<Value> find_variable(const std::string& name) = 0;
    /// Makes a variable that the piece declares, and returns its address.
    virtual Value declare(const Variable& variable) = 0;
    virtual void call(const std::string& function, const std::vector<Binding>& results,
                      const std::vector<Binding>& arguments) = 0;
    /// Ends the builder's block with what `ret` does here.
    virtual void leave() = 0;
    /// Whether registers stay visible after the piece, as they do from one `asm` statement to the next.
    virtual bool shares_registers() const = 0;
};

/// Appends the instructions of the fragment, and leaves the builder in an open block.
void translate(Builder& builder, const Fragment& fragment, const Bindings& bindings,
               Surroundings& surroundings);

} // namespace stagesim::isa::ptx
