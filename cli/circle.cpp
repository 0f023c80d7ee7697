namespace roost::cli {
class CommandLine;
void add_circle_command(CommandLine& /*line*/) {}
}  // namespace roost::cli
