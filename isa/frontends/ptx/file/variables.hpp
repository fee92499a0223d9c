#pragma once

#include "isa/frontends/ptx/file/file_syntax.hpp"
#include "isa/program/builder.hpp"

namespace stagesim::isa::ptx {

/// A C++ symbol as the source spells it, without parameters or a return type. Any other name stays as it is.
std::string source_name(const std::string& symbol);

/// The variable's numbers. PTX's `.b` types do not say what their bits mean, so those are opaque.
ElementType element_of(const Variable& variable);

/// Makes a kernel's arrays from the variables that it uses.
class Variables {
public:
    Variables(Builder& builder, const File& file) : builder_(builder), file_(file) {}

    /// The variable's address. A private one is made anew each time, and any other only once.
    Value address_of(const Variable& variable);
    std::optional<Value> find(const std::string& name);
    /// Those in shared memory so far.
    const std::vector<const Variable*>& shared() const { return shared_; }
    /// Call this once all are made.
    void lay_out();

private:
    Value make_dynamic(Array array);
    void initialize(ArrayId array, const Variable& variable);

    Builder& builder_;
    const File& file_;
    std::map<const Variable*, Value> addresses_;
    std::vector<const Variable*> shared_;
    unsigned depth_ = 0;
};

} // namespace stagesim::isa::ptx
