#pragma once

#include "isa/program/builder.hpp"

#include <stagesim/import.hpp>

#include <span>

// What the importer needs to know about a source language. Nothing here depends on LLVM.
namespace stagesim::isa::language {

/// A value of the source, flattened to its scalars: one for a number, several for a vector or a struct.
using Components = std::vector<Value>;

struct CallArgument {
    /// A constant of the source, or anything computed from constants alone, is an immediate.
    Components components;
    /// The characters, if the argument points to a constant string. A function with a reserved name, such as
    /// those in stagesim's headers, gets only the text of a literal and no address.
    std::optional<std::string> text;
};

/// A call of a function that has no body.
struct Call {
    /// As a linker would see it: "_Z3maxjj", "llvm.nvvm.barrier0".
    std::string symbol;
    /// The name without namespaces, template arguments or parameters: "max". An intrinsic loses its type
    /// suffixes.
    std::string name;
    /// The demangled parameter list, "(unsigned int, unsigned int)"; empty for an unmangled symbol.
    std::string parameters;
    std::vector<CallArgument> arguments;
    std::vector<Type> result_types;
};

/// An `asm` statement, in LLVM's spelling: operands are $0, $1 and so on, outputs first, and "+r" comes as an
/// output and an input that is tied to it.
struct Assembly {
    std::string text;
    /// Such as "=r,l,n,0,~{memory}".
    std::string constraints;
    std::vector<Value> inputs;
    std::vector<Type> result_types;
};

/// A path and a text, as stagesim_embed gives them.
using EmbeddedFile = std::pair<std::string_view, std::string_view>;

/// Where Clang finds a language's embedded headers. It is searched before the system's folders.
inline constexpr std::string_view embedded_include_folder = "/stagesim/include";

/// If the compiled file has a device variable of this name that points to a kernel, that one is imported.
inline constexpr std::string_view chosen_kernel_variable = "__stagesim_kernel";

/// A call through a pointer comes to this function, which has no body, if it finds no other to call.
inline constexpr std::string_view failed_call_function = "stagesim.failed_call";

/// How Clang is run on a file.
struct Dialect {
    /// For Clang's driver. The importer adds the file, -D, -I, and its own flags for debug information,
    /// optimisation, contraction and diagnostics.
    std::vector<std::string> arguments;
    std::span<const EmbeddedFile> headers;
    /// Compiled after the file's own text; it can instantiate a template, for example.
    std::string epilogue;
    /// If not empty, these are tried when the file does not compile with `arguments`.
    std::vector<std::string> fallback_arguments;
};

/// The translating functions append to the builder, whose location is already set. They may add blocks;
/// translation continues in the builder's current block. A register that they return must not be written
/// again. To refuse something they throw an Error, to which the importer adds the file and line. They may
/// leave `space` generic and results unused: the importer infers spaces and removes dead code.
class Language {
public:
    virtual ~Language() = default;

    virtual Rules rules() const = 0;
    virtual Dialect dialect(const ImportOptions& options) const = 0;
    /// The Space that one of LLVM's address-space numbers means for this language's target.
    virtual Space space(unsigned address_space) const = 0;

    /// The call's results, or nothing if the function is unknown. Target-independent LLVM intrinsics never
    /// come here.
    virtual std::optional<Components> translate_call(Builder& builder, const Call& call) const = 0;
    virtual Components translate_assembly(Builder& builder, const Assembly& assembly) const = 0;
};

} // namespace stagesim::isa::language
