#pragma once

#include "isa/frontends/clang/language/language.hpp"

#include <clang/Frontend/CompilerInstance.h>
#include <llvm/Support/VirtualFileSystem.h>

// What every run of Clang in this process starts with, whether for a device or for the host.
namespace stagesim::isa::compiler {

/// The real files, and the headers in language::embedded_include_folder.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
file_system_with(std::span<const language::EmbeddedFile> headers);

/// A command line for Clang's driver, which ends with the file's path.
std::vector<std::string> driver_line(const std::string& path, const ImportOptions& options,
                                     const std::vector<std::string>& arguments);

/// Makes the compiler ready for an action. Returns false if the command line is wrong, which the printer is
/// told.
bool prepare_clang(clang::CompilerInstance& clang, const std::vector<std::string>& line,
                   clang::DiagnosticConsumer& printer,
                   const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>& files);

} // namespace stagesim::isa::compiler
