#include "isa/frontends/clang/language/language.hpp"
#include "tools/runtime/host_code/call_sites.hpp"

#include <llvm/DebugInfo/Symbolize/Symbolize.h>
#include <llvm/Support/LineIterator.h>
#include <llvm/Support/MemoryBuffer.h>

#include <filesystem>

namespace stagesim::tools::host_code {
namespace {

bool is_library_header(llvm::StringRef path) {
    return path.starts_with(isa::language::embedded_include_folder) || path.starts_with("/usr/") ||
           path.contains("/include/c++/") || path.contains("/CL/") || path.contains("/include/thrust/");
}

FindingLocation quote(const std::filesystem::path& path, unsigned line) {
    const std::filesystem::path nearby =
        path.lexically_normal().lexically_proximate(std::filesystem::current_path());
    FindingLocation location{.file = *nearby.begin() == ".." ? path.lexically_normal() : nearby,
                             .line = line};
    if (const auto text = llvm::MemoryBuffer::getFile(path.string())) {
        llvm::line_iterator lines(**text, false);
        while (!lines.is_at_end() && lines.line_number() < line) {
            ++lines;
        }
        location.source = lines.is_at_end() ? "" : lines->rtrim('\r').str();
    }
    return location;
}

} // namespace

std::optional<FindingLocation> source_line(std::span<const protocol::Frame> frames) {
    static llvm::symbolize::LLVMSymbolizer symbolizer;
    for (const protocol::Frame& frame : frames) {
        // The system's libraries are not the user's code, and their debug information is slow to read.
        if (frame.file.starts_with("/usr/lib") || frame.file.starts_with("/lib")) {
            continue;
        }
        // A return address lies just past its call.
        auto calls = symbolizer.symbolizeInlinedCode(
            frame.file, {frame.offset - 1, llvm::object::SectionedAddress::UndefSection});
        if (!calls) {
            llvm::consumeError(calls.takeError());
            continue;
        }
        for (unsigned depth = 0; depth < calls->getNumberOfFrames(); ++depth) {
            const llvm::DILineInfo& place = calls->getFrame(depth);
            if (place.Line != 0 && !is_library_header(place.FileName)) {
                return quote(place.FileName, place.Line);
            }
        }
    }
    return std::nullopt;
}

} // namespace stagesim::tools::host_code
