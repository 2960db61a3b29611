const sizeOf = (item: any) =>
  Object.entries<any>(item ?? {}).reduce(
    (sum, [name, { S, N, B }]) => sum + name.length + Buffer.byteLength(S ?? N ?? B, B ? 'base64' : 'utf8'),
    0,
  );

/** DynamoDB's billing rules, applied to the requests that pass: dynalite does not count index writes. */
export class Capacity {
  private readonly items = new Map<string, { size: number; place?: string }>();

  /** Units for one request, and the kind of row that it was about. */
  units(operation: string, request: any, reply: any, succeeded: boolean) {
    const key = request.Item ?? request.Key;
    const about: string = (key?.pk.S ?? request.ExpressionAttributeValues?.[':pk']?.S ?? '').split(/[:]|(?<!^job)#/)[0];
    if (operation !== 'PutItem' && operation !== 'DeleteItem') {
      const bytes = (reply.Items ?? [reply.Item]).reduce((sum: number, item: any) => sum + sizeOf(item), 0);
      return { about, read: Math.max(1, Math.ceil(bytes / 4096)) * (request.ConsistentRead ? 1 : 0.5), write: 0 };
    }
    const id = `${key.pk.S}\n${key.sk.S}`;
    const before = this.items.get(id) ?? { size: 0 };
    const after = { size: sizeOf(request.Item), place: key.ipk && `${key.ipk.S}\n${key.isk.S}` };
    const moves = succeeded && before.place !== after.place ? [before.place, after.place].filter(Boolean).length : 0;
    if (succeeded) this.items.set(id, after);
    return { about, read: 0, write: Math.max(1, Math.ceil(Math.max(before.size, after.size) / 1024)) + moves };
  }
}
