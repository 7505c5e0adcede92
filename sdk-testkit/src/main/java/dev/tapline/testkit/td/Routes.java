package dev.tapline.testkit.td;

import dev.tapline.data.Json;
import java.util.List;
import java.util.Map;

/** Turns each call of the API into a change of the account and a reply. */
final class Routes {
    private final Account account;

    Routes(Account account) {
        this.account = account;
    }

    Reply answer(Call call, byte[] body) {
        if (!call.method().equals("GET") && !call.headers().containsKey("content-length")) {
            throw new ApiError(411, "Content-Length is required");
        }
        List<String> path = call.arguments();
        String route = call.method() + " " + call.action() + "/*".repeat(path.size());
        if (route.equals("GET bulk_import/error_records/*")) {
            byte[] records = account.session(path.get(0)).errorRecords();
            return new Reply(200, Map.of("Content-Type", "application/octet-stream"), records);
        }
        if (route.equals("GET job/status/*")) {
            return Reply.json(
                    200, Json.object().with("job_id", path.get(0)).with("status", account.statusOfJob(path.get(0))));
        }
        return Reply.json(
                200, call.action().startsWith("bulk_import/") ? session(route, call, body) : table(route, call));
    }

    private Json table(String route, Call call) {
        List<String> path = call.arguments();
        switch (route) {
            case "POST database/create/*" -> {
                account.createDatabase(path.get(0));
                return Json.object().with("database", path.get(0));
            }
            case "GET table/list/*" -> {
                List<Json.Obj> tables = account.database(path.get(0)).values().stream()
                        .map(Table::describe)
                        .toList();
                return Json.object().with("database", path.get(0)).with("tables", tables);
            }
            case "GET table/show/*/*" -> {
                return table(path).describe();
            }
            case "POST table/swap/*/*/*" -> {
                account.swap(table(path), account.table(path.get(0), path.get(2)));
                return Json.object()
                        .with("database", path.get(0))
                        .with("table1", path.get(1))
                        .with("table2", path.get(2));
            }
            case "POST table/create/*/*/*" -> {
                if (!path.get(2).equals("log")) {
                    throw ApiError.invalid("The table's type must be log");
                }
                account.createTable(path.get(0), path.get(1));
            }
            case "POST table/append-schema/*/*" -> table(path).appendSchema(parameter(call, "schema"));
            case "POST table/update-schema/*/*" -> table(path).updateSchema(parameter(call, "schema"));
            case "POST table/update/*/*" -> table(path).expireDays = days(parameter(call, "expire_days"));
            case "POST table/rename/*/*/*" ->
                account.rename(
                        table(path),
                        path.get(2),
                        "true".equals(call.parameters().get("overwrite")));
            case "POST table/delete/*/*" -> account.delete(table(path));
            default -> throw ApiError.notFound("Path " + route);
        }
        return Json.object()
                .with("database", path.get(0))
                .with("table", path.get(1))
                .with("type", "log");
    }

    private Json session(String route, Call call, byte[] body) {
        List<String> path = call.arguments();
        String name = path.isEmpty() ? "" : path.get(0);
        Json.Obj done = Json.object().with("name", name).with("bulk_import", name);
        switch (route) {
            case "GET bulk_import/list" -> {
                return Json.object()
                        .with(
                                "bulk_imports",
                                account.sessions.values().stream()
                                        .map(BulkImport::describe)
                                        .toList());
            }
            case "GET bulk_import/show/*" -> {
                account.session(name).poll(account.pollsAJob);
                return account.session(name).describe();
            }
            case "GET bulk_import/list_parts/*" -> {
                return done.with("parts", account.session(name).parts());
            }
            case "POST bulk_import/perform/*" -> {
                long job = account.nextId();
                account.session(name).perform(job);
                return done.with("job_id", job);
            }
            case "POST bulk_import/create/*/*/*" ->
                account.createSession(name, account.table(path.get(1), path.get(2)));
            case "PUT bulk_import/upload_part/*/*" -> account.session(name).upload(path.get(1), body);
            case "POST bulk_import/delete_part/*/*" -> account.session(name).deletePart(path.get(1));
            case "POST bulk_import/freeze/*" -> account.session(name).freeze();
            case "POST bulk_import/unfreeze/*" -> account.session(name).unfreeze();
            case "POST bulk_import/commit/*" -> account.session(name).commit();
            case "POST bulk_import/delete/*" -> account.sessions.remove(name, account.session(name));
            default -> throw ApiError.notFound("Path " + route);
        }
        return done;
    }

    private Table table(List<String> path) {
        return account.table(path.get(0), path.get(1));
    }

    private static long days(String text) {
        if (!text.matches("[0-9]{1,9}")) {
            throw ApiError.invalid("expire_days must be a whole number");
        }
        return Long.parseLong(text);
    }

    private static String parameter(Call call, String name) {
        String value = call.parameters().get(name);
        if (value == null) {
            throw ApiError.invalid("Parameter " + name + " is required");
        }
        return value;
    }
}
