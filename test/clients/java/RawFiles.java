import chainyard.ApiClient;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.*;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.*;
import java.nio.file.Files;

/** The generated client writes every body as JSON, so it would upload a file's path in place of its bytes. */
class RawFiles extends JsonSerializer<File> {
  static ApiClient sentBy(ApiClient client) {
    var module = new SimpleModule().addSerializer(File.class, new RawFiles());
    return client.setObjectMapper(client.getObjectMapper().registerModule(module));
  }

  @Override
  public void serialize(File file, JsonGenerator json, SerializerProvider provider) throws IOException {
    Files.copy(file.toPath(), (OutputStream) json.getOutputTarget());
  }
}
