#include "isa/frontends/clang/translation/names.hpp"

#include <cstdlib>
#include <llvm/Demangle/Demangle.h>
#include <memory>

namespace stagesim::isa::translation {
namespace {

std::string take_text(char* allocated) {
    const std::unique_ptr<char, void (*)(void*)> owner(allocated, std::free);
    return allocated == nullptr ? "" : allocated;
}

} // namespace

FunctionName demangle_function(const std::string& symbol) {
    llvm::ItaniumPartialDemangler demangler;
    if (!symbol.starts_with("_Z") || demangler.partialDemangle(symbol.c_str())) {
        return {symbol, symbol, ""};
    }
    constexpr std::string_view unnamed = "(anonymous namespace)::";
    std::string full_name = take_text(demangler.getFunctionName(nullptr, nullptr));
    for (std::size_t found = 0; (found = full_name.find(unnamed)) != std::string::npos;) {
        full_name.erase(found, unnamed.size());
    }
    return {full_name, take_text(demangler.getFunctionBaseName(nullptr, nullptr)),
            take_text(demangler.getFunctionParameters(nullptr, nullptr))};
}

} // namespace stagesim::isa::translation
