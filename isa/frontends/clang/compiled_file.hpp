#pragma once

#include "isa/frontends/clang/compiler/compiler.hpp"

namespace stagesim::isa::importer {

/// A source file that is compiled once, for a caller that wants several of its kernels.
class CompiledFile {
public:
    /// Throws an Error as import_kernel does.
    CompiledFile(const std::filesystem::path& path, const ImportOptions& options);

    /// An empty name asks for the only kernel.
    Kernel import(const std::string& kernel);

private:
    const language::Language& language_;
    std::uint64_t max_program_size_;
    compiler::Compilation compilation_;
};

} // namespace stagesim::isa::importer
