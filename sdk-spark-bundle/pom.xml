<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tapline</groupId>
    <artifactId>tapline-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>tapline-spark-bundle</artifactId>
  <name>Tapline bundle for Spark</name>
  <description>One jar for spark-submit: Tapline and its connectors, with their libraries relocated.</description>

  <properties>
    <module.name>dev.tapline.spark.bundle</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tapline</groupId>
      <artifactId>tapline-spark</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tapline</groupId>
      <artifactId>tapline-s3</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tapline</groupId>
      <artifactId>tapline-redshift</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tapline</groupId>
      <artifactId>tapline-td</artifactId>
    </dependency>
    <!-- What the library leaves optional. Spark has zstd. -->
    <dependency>
      <groupId>org.yaml</groupId>
      <artifactId>snakeyaml</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>software.amazon.awssdk</groupId>
      <artifactId>redshift</artifactId>
      <scope>runtime</scope>
      <exclusions>
        <exclusion>
          <groupId>software.amazon.awssdk</groupId>
          <artifactId>netty-nio-client</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>software.amazon.awssdk</groupId>
      <artifactId>redshiftserverless</artifactId>
      <scope>runtime</scope>
      <exclusions>
        <exclusion>
          <groupId>software.amazon.awssdk</groupId>
          <artifactId>apache-client</artifactId>
        </exclusion>
        <exclusion>
          <groupId>software.amazon.awssdk</groupId>
          <artifactId>netty-nio-client</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql-api_2.13</artifactId>
      <version>4.3.0</version>
      <scope>test</scope>
      <!-- Only to compile the test's application, and so as not to change the version of anything that is bundled. -->
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.scala-lang</groupId>
      <artifactId>scala-library</artifactId>
      <version>2.13.18</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.tapline</groupId>
      <artifactId>tapline-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- Or a second build would shade the first one's bundle. -->
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <artifactSet>
                <excludes>
                  <!-- A relocated Jackson would not see the annotations on an application's classes. -->
                  <exclude>com.fasterxml.jackson.core:*</exclude>
                  <exclude>org.slf4j:*</exclude>
                  <exclude>org.jspecify:*</exclude>
                </excludes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>**/module-info.class</exclude>
                    <exclude>META-INF/versions/**</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/DEPENDENCIES</exclude>
                    <exclude>META-INF/*.SF</exclude>
                    <exclude>META-INF/*.RSA</exclude>
                  </excludes>
                </filter>
              </filters>
              <relocations>
                <relocation>
                  <pattern>com.zaxxer.</pattern>
                  <shadedPattern>dev.tapline.shaded.com.zaxxer.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>io.github.resilience4j.</pattern>
                  <shadedPattern>dev.tapline.shaded.io.github.resilience4j.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.commons.</pattern>
                  <shadedPattern>dev.tapline.shaded.org.apache.commons.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.hc.</pattern>
                  <shadedPattern>dev.tapline.shaded.org.apache.hc.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.embulk.</pattern>
                  <shadedPattern>dev.tapline.shaded.org.embulk.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.msgpack.</pattern>
                  <shadedPattern>dev.tapline.shaded.org.msgpack.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.reactivestreams.</pattern>
                  <shadedPattern>dev.tapline.shaded.org.reactivestreams.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.yaml.</pattern>
                  <shadedPattern>dev.tapline.shaded.org.yaml.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>software.amazon.</pattern>
                  <shadedPattern>dev.tapline.shaded.software.amazon.</shadedPattern>
                </relocation>
              </relocations>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ApacheNoticeResourceTransformer">
                  <addHeader>false</addHeader>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/LICENSE</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/LICENSE.txt</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer"/>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Runs the *IT tests, which submit the bundle to a Spark with two executor processes. -->
    <profile>
      <id>executors</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <version>3.6.1</version>
            <executions>
              <execution>
                <goals>
                  <goal>integration-test</goal>
                  <goal>verify</goal>
                </goals>
                <configuration>
                  <skipITs>${skipTests}</skipITs>
                  <argLine>-XX:TieredStopAtLevel=1</argLine>
                  <!-- The test's own JVM uses the plain jars. -->
                  <classesDirectory>${project.build.outputDirectory}</classesDirectory>
                  <environmentVariables>
                    <AWS_EC2_METADATA_DISABLED>true</AWS_EC2_METADATA_DISABLED>
                  </environmentVariables>
                  <systemPropertyVariables>
                    <tapline.bundle>${project.build.directory}/${project.build.finalName}.jar</tapline.bundle>
                    <org.slf4j.simpleLogger.defaultLogLevel>error</org.slf4j.simpleLogger.defaultLogLevel>
                  </systemPropertyVariables>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
