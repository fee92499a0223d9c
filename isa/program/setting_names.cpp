#include "isa/program/setting_names.hpp"

namespace stagesim::isa {
namespace {

std::string_view name_in_library(Setting setting) {
    switch (setting) {
    case Setting::kernel:
        return "ImportOptions::kernel";
    case Setting::argument:
        return "the argument";
    case Setting::further_argument:
        return "and";
    case Setting::any_group_size:
    case Setting::group_size:
        return "Launch::local";
    case Setting::dynamic_local_bytes:
        return "Launch::dynamic_local_bytes";
    case Setting::cluster_size:
        return "Launch::cluster";
    case Setting::device:
        return "Options::device";
    case Setting::device_changes:
        return "Options::device_changes";
    case Setting::schedule:
        return "Options::schedule";
    case Setting::accepts_equal_stores:
        return "Options::accepts_equal_stores";
    case Setting::times_all_groups:
        return "Options::times_all_groups";
    case Setting::advises_large_launches:
        return "Options::advises_large_launches";
    case Setting::run_task:
        return "Task::run";
    case Setting::full_text:
        return "TextOptions::is_full";
    case Setting::export_language:
        return "the language";
    case Setting::instruction_limit:
        return "Limits::instructions_per_wavefront";
    case Setting::program_size_limit:
        return "Limits::program_instructions";
    case Setting::buffer_limit:
        return "Limits::buffer_bytes";
    case Setting::shadow_limit:
        return "Limits::shadow_bytes";
    case Setting::work_item_limit:
        return "Limits::work_items";
    case Setting::nesting_limit:
        return "Limits::nesting";
    case Setting::work_limit:
        return "VerifyOptions::work_limit";
    }
    return {};
}

std::string_view (*setting_namer)(Setting) = name_in_library;

} // namespace

std::string_view name_of(Setting setting) {
    return setting_namer(setting);
}

void name_settings_with(std::string_view (*namer)(Setting)) {
    setting_namer = namer;
}

} // namespace stagesim::isa
