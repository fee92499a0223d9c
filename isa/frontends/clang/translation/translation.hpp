#pragma once

#include "isa/frontends/clang/compiler/compiler.hpp"

namespace stagesim::isa::translation {

struct KernelSymbol {
    std::string symbol;
    /// The name as the source spells it: "sums::reduce<float, 256>".
    std::string name;
    /// If the kernel does not compile, the errors. Its name then has no namespace and no template arguments.
    std::string errors;
};

std::vector<KernelSymbol> kernel_symbols(const compiler::Compilation& compilation);

/// The kernel that `chosen_kernel_variable` points to, if the file has that variable.
std::optional<std::string> chosen_kernel_symbol(const compiler::Compilation& compilation);

/// Whether markers show each assignment to the debugger.
enum class Variables : std::uint8_t { hidden, shown };

/// Translates one kernel into a program, leaving its name unset. Throws an Error with the file and line of
/// whatever is not supported.
Program translate(const compiler::Compilation& compilation, const std::string& symbol,
                  const language::Language& language, std::uint64_t max_program_size,
                  Variables variables = Variables::hidden);

} // namespace stagesim::isa::translation
