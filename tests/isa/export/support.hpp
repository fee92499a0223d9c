#pragma once

#include "isa/export/export.hpp"

#include <stagesim/import.hpp>

inline stagesim::Kernel imported_back(const stagesim::Kernel& kernel,
                                      stagesim::isa::exporting::Language language) {
    const bool is_cuda = language == stagesim::isa::exporting::Language::cuda;
    return stagesim::import_kernel(is_cuda ? "exported.cu" : "exported.cl",
                                   {.text = export_kernel(kernel.program(), language)});
}
