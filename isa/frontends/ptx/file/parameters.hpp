#pragma once

#include "isa/frontends/ptx/file/file_syntax.hpp"
#include "isa/frontends/ptx/translate.hpp"

#include <set>

// PTX gives a kernel's parameters only sizes, so their uses tell the rest.
namespace stagesim::isa::ptx {

/// `pointers` holds the positions of the 64-bit parameters that are known to be addresses.
Bindings declare_parameters(Builder& builder, const Function& kernel, const std::set<std::size_t>& pointers);

/// The positions of the scalar parameters that the program surely uses as addresses.
std::set<std::size_t> find_pointer_parameters(const Program& program);

/// Lets a struct that may hold pointers be given in the pieces that the program reads, named by their
/// offsets.
void find_members(Program& program);

} // namespace stagesim::isa::ptx
